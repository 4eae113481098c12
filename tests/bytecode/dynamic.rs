//! Constants and call sites that bootstrap methods compute.

use crate::bytecode::assembler::{Class, STATIC};
use crate::bytecode::harness::assert_runs_as_on_a_jvm;

const JAVA_11: u16 = 55;
const CALLER: &str = "Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
const HANDLE: &str = "java/lang/invoke/MethodHandle";

#[test]
fn method_types_and_handles() {
    assert_runs_as_on_a_jvm(Class::new("Loads").version(JAVA_11).field(STATIC, "total", "J").main(&format!(
        "ldc type=(I[J)Ljava/lang/String; print A
         ldc handle=4,Loads.total:J bipush 7 invokevirtual {HANDLE}.invoke:(I)V
         ldc handle=2,Loads.total:J invokevirtual {HANDLE}.invokeExact:()J print J
         ldc handle=5,java/lang/String.length:()I ldc 'four' invokevirtual {HANDLE}.invoke:(Ljava/lang/Object;)D print D
         ldc handle=8,java/util/ArrayList.<init>:()V invokevirtual {HANDLE}.invoke:()Ljava/lang/Object; print A
         return"
    )));
}

/// The shape in which JaCoCo gives a class its probes.
#[test]
fn a_dynamic_constant_is_computed_once() {
    let bootstrap = format!("({CALLER}Ljava/lang/Class;)[Z");
    let probes = format!("ldc dynamic=$jacocoData:Ljava/lang/Object;|Probed.$jacocoInit:{bootstrap} checkcast [Z");
    assert_runs_as_on_a_jvm(
        Class::new("Probed")
            .version(JAVA_11)
            .method(STATIC, "$jacocoInit", &bootstrap, "aload 0 print A aload 1 print A iconst_2 newarray 4 areturn")
            .method(STATIC, "mark", "()V", &format!("{probes} iconst_1 iconst_1 bastore return"))
            .main(&format!("invokestatic Probed.mark:()V {probes} iconst_1 baload print I return")),
    );
}

#[test]
fn dynamic_constants_nest() {
    let invoke = format!(
        "java/lang/invoke/ConstantBootstraps.invoke:({CALLER}Ljava/lang/Class;L{HANDLE};[Ljava/lang/Object;)Ljava/lang/Object;"
    );
    let inner = format!("dynamic=inner:I~{invoke}~handle=6,java/lang/Math.abs:(I)I~-9");
    assert_runs_as_on_a_jvm(
        Class::new("Nested").version(JAVA_11).main(&format!(
            "ldc2_w dynamic=outer:J|{invoke}|handle=6,java/lang/Math.max:(JJ)J|{inner}|4L print J return"
        )),
    );
}

#[test]
fn each_call_site_is_linked_once() {
    let bootstrap = format!("({CALLER}Ljava/lang/invoke/MethodType;L{HANDLE};)Ljava/lang/invoke/CallSite;");
    let link = format!(
        "aload 1 print A aload 2 print A new java/lang/invoke/ConstantCallSite dup aload 3
         invokespecial java/lang/invoke/ConstantCallSite.<init>:(L{HANDLE};)V areturn"
    );
    let call = format!("invokedynamic larger:(JJ)J|Linked.link:{bootstrap}|handle=6,java/lang/Math.max:(JJ)J print J");
    assert_runs_as_on_a_jvm(
        Class::new("Linked")
            .version(JAVA_11)
            .method(STATIC, "link", &bootstrap, &link)
            .method(STATIC, "show", "()V", &format!("lconst_0 lconst_1 {call} return"))
            .main(&format!(
                "invokestatic Linked.show:()V invokestatic Linked.show:()V ldc2_w 8L lconst_1 {call} return"
            )),
    );
}
