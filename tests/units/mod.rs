//! Tests of the inner crates' parts, below the command.

mod choices;
mod classfile;
mod classpath;
mod components;
mod distributed;
mod footprint;
mod generated_models;
mod lowering;
mod searches;
mod spelling;
mod states;
mod table;
mod test_patterns;

use std::sync::Arc;

use bogorvm_frontend::classpath::{ClassPath, Jdk};
use bogorvm_frontend::program::{Embedded, HasNative, Linker};
use bogorvm_options::Inputs;

fn linker(inputs: &Inputs, has_native: HasNative) -> &'static Linker {
    let embedded = Embedded {
        stubs: include!(concat!(env!("OUT_DIR"), "/stubs.rs")),
        api: include!(concat!(env!("OUT_DIR"), "/api.rs")),
    };
    let jdk = Jdk::locate(None).unwrap();
    let class_path = Arc::new(ClassPath::open(&inputs.paths, &[], &jdk).unwrap());
    Box::leak(Box::new(Linker::new(jdk.into(), Box::leak(Box::new(class_path)), embedded, has_native)))
}
