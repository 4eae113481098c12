//! `jsr` and `ret`, with which old compilers wrote `finally`.

use crate::bytecode::assembler::{Class, STATIC};
use crate::bytecode::harness::assert_runs_as_on_a_jvm;

#[track_caller]
fn run(code: &str) {
    assert_runs_as_on_a_jvm(Class::new("Subroutines").version(45).main(code));
}

#[test]
fn returns_to_each_call_site() {
    run("iconst_0 istore_1
         jsr add iload_1 print I
         jsr add iload_1 ineg print I
         return
         add: astore_2 iinc 1 5 ret 2");
}

#[test]
fn nested() {
    run("jsr outer ldc 'between' print A jsr outer return
         outer: astore_1 ldc 'outer' print A jsr inner ldc 'again' print A jsr inner ret 1
         inner: astore_2 ldc 'inner' print A ret 2");
}

#[test]
fn inner_returns_for_the_outer() {
    run("jsr outer ldc 'first' print A jsr outer ldc 'second' print A return
         outer: astore_1 jsr inner ldc 'skipped' print A return
         inner: astore_2 ldc 'inner' print A ret 1");
}

#[test]
fn left_by_goto() {
    run("iconst_0 istore_1
         jsr sub ldc 'returned' print A
         iconst_1 istore_1
         jsr sub ldc 'skipped' print A
         out: ldc 'out' print A return
         sub: astore_2 iload_1 ifne out ret 2");
}

#[test]
fn left_by_goto_and_entered_again() {
    run("iconst_0 istore_1
         loop: iinc 1 1 iload_1 bipush 6 if_icmpge done
           jsr sub iload_1 print I goto loop
         done: return
         sub: astore_2 iload_1 iconst_1 iand ifeq loop ret 2");
}

#[test]
fn discards_its_return_address() {
    run("jsr sub ldc 'skipped' print A return
         sub: pop ldc 'stayed' print A return");
}

#[test]
fn left_by_exception() {
    run(".catch sub end handler java/lang/ArithmeticException
         iconst_2 istore_1 jsr sub
         iconst_0 istore_1 jsr sub
         ldc 'skipped' print A return
         sub: astore_2 bipush 10 iload_1 idiv print I ret 2
         end:
         handler: pop ldc 'caught' print A return");
}

#[test]
fn catches_an_exception_and_still_returns() {
    run(".catch try end handler any
         jsr sub ldc 'first' print A jsr sub ldc 'second' print A return
         sub: astore_1
         try: aconst_null athrow
         end:
         handler: pop ldc 'caught' print A ret 1");
}

#[test]
fn finally_as_old_compilers_wrote_it() {
    let divide = ".catch try end handler any
        try: bipush 12 iload_0 idiv istore_1 jsr finally
        end: iload_1 ireturn
        handler: astore_2 jsr finally aload_2 athrow
        finally: astore_3 ldc 'finally' print A ret 3";
    let main = ".catch try end end java/lang/ArithmeticException
        try: iconst_4 invokestatic Finally.divide:(I)I print I
             iconst_0 invokestatic Finally.divide:(I)I print I return
        end: pop ldc 'rethrown' print A return";
    assert_runs_as_on_a_jvm(Class::new("Finally").version(45).method(STATIC, "divide", "(I)I", divide).main(main));
}

#[test]
fn called_in_a_loop_and_looping_itself() {
    run("iconst_0 istore_1
         loop: jsr sub iinc 1 1 iload_1 iconst_4 if_icmplt loop
         return
         sub: astore_2 iload_1 istore_3
         count: iload_3 print I iinc 3 -1 iload_3 ifgt count
         ret 2");
}

#[test]
fn keeps_a_local_whose_type_depends_on_the_call_site() {
    run("ldc 'text' astore_1 jsr sub aload_1 print A
         bipush 42 istore_1 jsr sub iload_1 print I
         ldc2_w 5000000000L lstore_1 jsr sub lload_1 print J
         return
         sub: astore_3 ldc 'sub' print A ret 3");
}

#[test]
fn takes_and_leaves_values_on_the_stack() {
    run("iconst_3 jsr square print I iconst_5 jsr square print I return
         square: swap dup imul swap astore_1 ret 1");
}

#[test]
fn wide_jumps_and_wide_ret() {
    let far = "nop ".repeat(33_000);
    run(&format!(
        ".locals 301
         goto_w start
         behind: wide astore 300 ldc 'behind' print A wide ret 300
         start: jsr_w ahead goto_w end
         {far}
         ahead: astore_1 ldc 'ahead' print A ret 1
         end: jsr_w behind return"
    ));
}
