//! One program for all targets, which saves linking the checker for each. `BOGORVM_FUZZ` chooses.

#![no_main]

use std::sync::LazyLock;

use bogorvm::fuzzing;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("BOGORVM_FUZZ").as_deref() {
    Ok("class") => fuzzing::class,
    Ok("execution") => fuzzing::execution,
    Ok("bir") => fuzzing::bir,
    Ok("trace") => fuzzing::trace,
    Ok("state") => fuzzing::state,
    Ok("jdwp") => fuzzing::jdwp,
    _ => panic!("set BOGORVM_FUZZ to class, execution, bir, trace, state or jdwp"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
