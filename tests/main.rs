//! All of the tests, in one binary. `docs/development.md` says what each part checks.

mod bytecode;
mod cases;
mod command;
mod contracts;
mod debugger;
mod differential;
mod files;
mod host;
mod library;
mod linearizability;
mod litmus;
mod models;
mod oracle;
#[path = "../examples/own_checker.rs"]
mod own_checker;
mod platform;
mod reflection;
mod support;
mod units;
