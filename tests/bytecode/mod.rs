//! Bytecode that javac never emits must run as it does on a JVM, and malformed bytecode must be refused.

mod assembler;
mod control;
mod dynamic;
mod harness;
mod malformed;
mod stack;
mod subroutines;
mod types;
mod values;
