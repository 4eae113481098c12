//! Values that are used as what they are not, and code that only looks as if it did so.

use crate::bytecode::assembler::{Class, INSTANCE, STATIC};
use crate::bytecode::harness::{assert_refused, assert_runs_as_on_a_jvm};

const OBJECT: &str = "new java/lang/Object dup invokespecial java/lang/Object.<init>:()V";
const SUPER: &str = "aload_0 invokespecial java/lang/Object.<init>:()V";
const OWN: &str = "new Typed dup invokespecial Typed.<init>:()V";
const LENGTH: &str = "invokevirtual java/lang/String.length:()I";

fn class(constructor: &str, main: &str) -> Class {
    Class::new("Typed")
        .field(INSTANCE, "count", "I")
        .field(STATIC, "name", "Ljava/lang/String;")
        .method(INSTANCE, "<init>", "()V", &format!("{constructor} return"))
        .main(&format!("{main} return"))
}

/// The code is wrong with the first value in the place of `?`, and right with the second.
#[track_caller]
fn refuse(code: &str, [wrong, right]: [&str; 2]) {
    assert_refused(class(SUPER, &code.replace('?', wrong)), "VerifyError", class(SUPER, &code.replace('?', right)));
}

#[test]
fn an_object_of_the_wrong_class() {
    refuse("? iconst_1 putfield Typed.count:I", ["ldc 'text'", OWN]);
    refuse(&format!("? {LENGTH}"), [OBJECT, "ldc 'text'"]);
    refuse("? putstatic Typed.name:Ljava/lang/String;", ["aload_0", "aconst_null"]);
    refuse("? invokestatic java/lang/String.valueOf:([C)Ljava/lang/String;", ["aload_0", "iconst_1 newarray 5"]);
}

#[test]
fn a_result_of_the_wrong_class() {
    let giving = |value: &str| {
        let main = "invokestatic Typed.give:()[Ljava/lang/Number;";
        class(SUPER, main).method(
            STATIC,
            "give",
            "()[Ljava/lang/Number;",
            &format!("iconst_1 anewarray {value} areturn"),
        )
    };
    assert_refused(giving("java/lang/String"), "VerifyError", giving("java/lang/Long"));
}

#[test]
fn a_class_that_is_wrong_only_on_a_later_round() {
    let code = format!(
        "ldc 'text' astore_1 iconst_2 istore_2 again: aload_1 {LENGTH} pop ? astore_1 iinc 2 -1 iload_2 ifne again"
    );
    refuse(&code, [OWN, "ldc 'other'"]);
}

#[test]
fn a_class_that_is_wrong_only_in_a_handler() {
    let code =
        format!("ldc 'text' astore_1 from: ? astore_1 aconst_null athrow to: aload_1 {LENGTH} .catch from to to any");
    refuse(&code, [OWN, "ldc 'other'"]);
}

#[test]
fn what_is_not_the_right_array() {
    refuse("? arraylength", [OWN, "aload_0"]);
    refuse("iconst_1 newarray ? iconst_0 laload", ["10", "11"]);
    refuse(
        &format!("iconst_1 anewarray ? dup iconst_0 ldc 'a' aastore iconst_0 aaload {LENGTH}"),
        ["java/lang/Object", "java/lang/String"],
    );
}

#[test]
fn a_local_that_holds_another_number() {
    refuse("? iload_1", ["fconst_1 fstore_1", "iconst_1 istore_1"]);
    refuse("lconst_1 lstore_1 iconst_0 istore ? lload_1", ["2", "3"]);
}

#[test]
fn an_object_without_its_constructor() {
    let made = "dup invokespecial java/lang/String.<init>:()V";
    refuse(&format!("new java/lang/String ? {LENGTH}"), ["", made]);
    refuse("new java/lang/String ?", ["dup invokespecial java/lang/Object.<init>:()V", made]);
    assert_refused(class("", OWN), "VerifyError", class(SUPER, OWN));
}

#[test]
fn a_constant_of_the_wrong_type() {
    let holding = |constant| class(SUPER, "getstatic Typed.text:Ljava/lang/String; print A").constant("text", constant);
    assert_refused(holding("4096"), "ClassFormatError", holding("'text'"));
}

#[test]
fn what_a_jvm_lets_pass() {
    let main = format!(
        "// Two classes meet, and are used as their superclass.
         aload_0 arraylength ifeq long iconst_1 invokestatic java/lang/Integer.valueOf:(I)Ljava/lang/Integer; goto met
         long: lconst_1 invokestatic java/lang/Long.valueOf:(J)Ljava/lang/Long;
         met: invokevirtual java/lang/Number.intValue:()I print I
         // Anything fits an interface.
         {OBJECT} putstatic Typed.task:Ljava/lang/Runnable;
         // A class that is absent is only passed on.
         getstatic Typed.absent:LAbsent; dup putstatic Typed.absent:LAbsent; print A
         // A new object waits in a local, and one slot holds one type after another.
         new Typed astore_1 aload_1 invokespecial Typed.<init>:()V aload_1 getfield Typed.count:I istore_1
         iload_1 print I
         // Booleans are stored as bytes, and null is any array.
         iconst_1 newarray 4 iconst_0 baload print I aload_0 arraylength ifeq end aconst_null iconst_0 aaload {LENGTH} pop
         end:"
    );
    let class = class(&format!("aload_0 iconst_5 putfield Typed.count:I {SUPER}"), &main);
    assert_runs_as_on_a_jvm(class.field(STATIC, "task", "Ljava/lang/Runnable;").field(STATIC, "absent", "LAbsent;"));
}
