//! From class files to the operations that the VM runs. Nothing here knows of any run.
//!
//! `classpath` finds bytes, `classfile` decodes them, `translate` turns bytecode into the `bir` of a Java program, and
//! `program` links, verifies and lowers that.

pub mod arena;
pub mod bir;
pub mod classfile;
pub mod classpath;
pub mod program;
pub mod translate;
