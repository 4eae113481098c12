//! A mirror is the same object in every run, but which object is its class's loader depends on the run.

use super::Source;
use crate::classfile::op::{GETFIELD, INVOKESTATIC};
use crate::classfile::{Code, Member, Operation};

const LOADER_OF: Member = Member {
    class: "bogorvm/runtime/Loaders",
    name: "loaderOf",
    descriptor: "(Ljava/lang/Class;)Ljava/lang/ClassLoader;",
};

/// Has `Class` ask the VM wherever it would read its own field.
pub(super) fn ask_for_loaders(code: &mut Code, source: Source) {
    for instruction in code.instructions.iter_mut().filter(|_| source.class == "java/lang/Class") {
        if let Operation::Field(GETFIELD, Member { class: "java/lang/Class", name: "classLoader", .. }) =
            instruction.operation
        {
            instruction.operation = Operation::Invoke(INVOKESTATIC, LOADER_OF);
        }
    }
}
