//! Classes that a JVM refuses are bad input: never a verdict, and never a crash.

use crate::bytecode::assembler::Class;
use crate::bytecode::harness::assert_refused;

#[track_caller]
fn refuse(broken: &str, mended: &str) {
    assert_refused(Class::new("Damaged").main(broken), "VerifyError", Class::new("Damaged").main(mended));
}

#[test]
fn stack_underflow() {
    refuse("iconst_1 iadd print I return", "iconst_1 iconst_1 iadd print I return");
}

#[test]
fn stack_heights_that_differ_at_a_join() {
    refuse(
        "aload_0 arraylength ifeq join iconst_1 join: return",
        "aload_0 arraylength ifeq join iconst_1 pop join: return",
    );
}

#[test]
fn an_int_used_as_a_reference() {
    refuse("sipush 4096 arraylength print I return", "aload_0 arraylength print I return");
}

#[test]
fn an_int_local_loaded_as_a_reference() {
    refuse("sipush 4096 istore_1 aload_1 print A return", "aconst_null astore_1 aload_1 print A return");
}

#[test]
fn half_of_a_long() {
    refuse("lconst_1 pop return", "lconst_1 pop2 return");
}

#[test]
fn a_jump_into_the_middle_of_an_instruction() {
    // The operand's bytes would read as `nop` and `return`.
    refuse("goto push+1 push: sipush 177 return", "goto push push: sipush 177 return");
}

#[test]
fn a_jump_beyond_the_code() {
    refuse("goto last+1 last: return", "goto last last: return");
}

#[test]
fn falling_off_the_end() {
    refuse("iconst_1 pop", "iconst_1 pop return");
}

#[test]
fn a_local_beyond_max_locals() {
    refuse(".locals 2 iconst_1 istore_2 return", ".locals 3 iconst_1 istore_2 return");
}

#[test]
fn a_ret_without_a_return_address() {
    refuse("iconst_0 istore_1 ret 1", "jsr sub return sub: astore_1 ret 1");
}

#[test]
fn a_class_that_is_its_own_superclass() {
    let class = || Class::new("Ouroboros").main("return");
    assert_refused(class().extends("Ouroboros"), "ClassCircularityError", class());
}
