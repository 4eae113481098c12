//! A backtracking JVM, as a transition system for the engine's searches, with its traces and its debugger.
//!
//! The VM and its state are private to this crate. Others can run checks, and can look at a state but not change it.

mod check;
mod debug;
mod facts;
mod natives;
mod state;
mod trace;
mod vm;

pub use check::{Check, Entry, JavaSystem, RUNS_TO_FIND_PASS, RunResult, TestResults, first_line};
pub use natives::has_native;
pub use vm::contract_of;
