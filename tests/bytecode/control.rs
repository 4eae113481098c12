//! Jumps, switches, handlers and monitors in shapes that no Java source has.

use crate::bytecode::assembler::{Class, STATIC};
use crate::bytecode::harness::assert_runs_as_on_a_jvm;

#[track_caller]
fn run(code: &str) {
    assert_runs_as_on_a_jvm(Class::new("Control").main(code));
}

/// Tries the switch on extreme keys, at each of the four paddings.
#[track_caller]
fn run_switch(switch: &str) {
    let keys = [i32::MIN, i32::MIN + 1, i32::MIN + 2, -1, 0, 1, i32::MAX - 2, i32::MAX - 1, i32::MAX];
    let mut class = Class::new("Switch");
    let mut main = String::new();
    for padding in 0..4 {
        let nops = "nop ".repeat(padding);
        let code = format!("{nops} iload_0 {switch} a: iconst_1 ireturn b: iconst_2 ireturn other: iconst_0 ireturn");
        class = class.method(STATIC, &format!("pick{padding}"), "(I)I", &code);
        main.extend(keys.map(|key| format!("ldc {key} invokestatic Switch.pick{padding}:(I)I print I ")));
    }
    assert_runs_as_on_a_jvm(class.main(&format!("{main} return")));
}

#[test]
fn tableswitch_ending_at_the_largest_int() {
    run_switch("tableswitch 2147483646 [ a b ] other");
}

#[test]
fn tableswitch_starting_at_the_smallest_int() {
    run_switch("tableswitch -2147483648 [ a b ] other");
}

#[test]
fn empty_lookupswitch() {
    run_switch("lookupswitch [ ] other");
}

#[test]
fn lookupswitch_spanning_every_int() {
    run_switch("lookupswitch [ -2147483648 a 0 other 2147483647 b ] other");
}

#[test]
fn a_switch_jumps_backwards() {
    run("iconst_0 istore_1
         loop: iload_1 print I iinc 1 1 iload_1 tableswitch 1 [ loop loop done ] loop
         done: return");
}

#[test]
fn goto_w_near_and_far() {
    let far = "nop ".repeat(33_000);
    run(&format!(
        "iconst_1 goto_w near
         near: goto_w ahead
         behind: print I return
         {far}
         ahead: iconst_2 iadd goto_w behind"
    ));
}

#[test]
fn nop_as_a_target_and_as_all_that_a_handler_covers() {
    run(".catch target end handler any
         nop iconst_1 nop goto target
         target: nop
         end: print I nop return
         handler: athrow");
}

#[test]
fn a_loop_with_two_entries() {
    run("iconst_0 istore_1 aload_0 arraylength ifeq second
         first: ldc 'first' print A
         second: iload_1 print I iinc 1 1 iload_1 iconst_3 if_icmplt first
         return");
}

#[test]
fn unreachable_code_need_not_make_sense() {
    run(".catch dead live handler any
         goto live
         dead: pop iadd aload 9 athrow
         live: ldc 'live' print A return
         handler: pop2 pop2 lreturn
         iconst_0 invokestatic Missing.method:(I)V");
}

#[test]
fn a_handler_precedes_its_range_and_is_also_jumped_to() {
    run(".catch try end handler java/lang/NullPointerException
         iconst_0 istore_1 aconst_null
         handler: instanceof java/lang/NullPointerException print I
           iinc 1 1 iload_1 iconst_3 if_icmpeq end
         try: lconst_1 aconst_null athrow
         end: return");
}

#[test]
fn a_handler_sees_locals_as_they_were_at_the_throw() {
    run(".catch try end end any
         iconst_1 istore_1
         try: iconst_2 istore_1 iload_1 iconst_0 idiv istore_1 iconst_3 istore_1 return
         end: pop iload_1 print I return");
}

#[test]
fn monitors_are_released_in_the_order_taken() {
    let holds = "aload_1 invokestatic java/lang/Thread.holdsLock:(Ljava/lang/Object;)Z print I
                 aload_2 invokestatic java/lang/Thread.holdsLock:(Ljava/lang/Object;)Z print I";
    run(&format!(
        "iconst_0 newarray 10 astore_1 iconst_0 newarray 10 astore_2
         aload_1 monitorenter aload_2 monitorenter aload_1 monitorenter {holds}
         aload_1 monitorexit {holds}
         aload_1 monitorexit {holds}
         aload_2 monitorexit {holds}
         return"
    ));
}

#[test]
fn releasing_a_free_monitor_throws() {
    run(".catch try end end java/lang/IllegalMonitorStateException
         aload_0 monitorenter aload_0 monitorexit
         try: aload_0 monitorexit return
         end: pop ldc 'not_held' print A return");
}

#[test]
fn a_stack_trace_without_line_table_or_source_file() {
    run("new java/lang/Throwable dup invokespecial java/lang/Throwable.<init>:()V
         invokevirtual java/lang/Throwable.getStackTrace:()[Ljava/lang/StackTraceElement; iconst_0 aaload
         dup invokevirtual java/lang/StackTraceElement.getMethodName:()Ljava/lang/String; print A
         dup invokevirtual java/lang/StackTraceElement.getFileName:()Ljava/lang/String; print A
         invokevirtual java/lang/StackTraceElement.getLineNumber:()I print I
         return");
}
