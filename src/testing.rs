//! Shared by the unit tests.

use std::path::PathBuf;

use crate::classpath::{ClassPath, Jdk};
use crate::program::Linker;

pub fn linker(inputs: &[PathBuf]) -> &'static Linker {
    let jdk = Jdk::locate(None).unwrap();
    let class_path = ClassPath::open(inputs, &[], &jdk).unwrap();
    Box::leak(Box::new(Linker::new(jdk.into(), Box::leak(Box::new(class_path.into())), |_| false)))
}
