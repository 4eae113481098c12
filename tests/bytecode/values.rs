//! Constants, far locals, and values that are too wide for where they are put.

use crate::bytecode::assembler::{Class, INSTANCE, STATIC};
use crate::bytecode::harness::assert_runs_as_on_a_jvm;

/// javac narrows a value before it stores or returns it. The JVM must do so when the compiler did not.
const TOO_WIDE: [i32; 7] = [2, 3, -1, 0x80, 0x100, 0x1_8000, 0x1234_5678];
const NARROW_TYPES: [&str; 4] = ["Z", "B", "C", "S"];

#[test]
fn every_wide_form() {
    assert_runs_as_on_a_jvm(Class::new("Wide").main(
        ".locals 1010
         bipush 7 istore 44                              // what 300 would be if cut to a byte
         ldc 100000 wide istore 300
         ldc2_w 5000000000L wide lstore 255
         ldc 1.5F wide fstore 1000
         ldc2_w 2.25D wide dstore 1008
         ldc 'text' wide astore 512
         wide iinc 300 32767 wide iload 300 print I
         wide iinc 300 -32768 wide iload 300 print I
         wide iinc 44 200 wide iload 44 print I
         iinc 44 -128 iload 44 print I
         wide lload 255 print J wide fload 1000 print F wide dload 1008 print D wide aload 512 print A
         return",
    ));
}

#[test]
fn ldc_w_with_small_and_large_indices() {
    let filler: String = (0..300).map(|number| format!("ldc_w {number} pop ")).collect();
    let constants = |n: u8| format!("ldc_w -7000{n} print I ldc_w {n}.5F print F ldc_w 'text{n}' print A");
    assert_runs_as_on_a_jvm(Class::new("Constants").main(&format!(
        "{} {filler} {} return",
        constants(1),
        constants(2)
    )));
}

#[test]
fn strings_with_nul_and_lone_surrogates() {
    // Units are printed as numbers, since an encoder would replace the lone ones.
    let units = "aload_0 invokevirtual java/lang/String.hashCode:()I print I iconst_0 istore_1
        loop: iload_1 aload_0 invokevirtual java/lang/String.length:()I if_icmpge done
          aload_0 iload_1 invokevirtual java/lang/String.charAt:(I)C print I iinc 1 1 goto loop
        done: return";
    let strings =
        ["", r"\u0000", r"a\u0000\u00ff", r"\ud800", r"x\udc00y", r"\udc00\ud800", r"\ud83d\ude00\u0000\uffff"];
    let calls = strings.map(|text| format!("ldc '{text}' invokestatic Strings.units:(Ljava/lang/String;)V ")).concat();
    let main = format!(
        r"{calls}
        ldc '\ud800' ldc '\ud801' if_acmpeq done ldc 'distinct' print A
        ldc '\ud800' ldc '\ufffd' if_acmpeq done ldc 'not_replaced' print A
        ldc '\ud800' ldc_w '\ud800' if_acmpne done ldc 'interned' print A
        done: return"
    );
    assert_runs_as_on_a_jvm(Class::new("Strings").method(STATIC, "units", "(Ljava/lang/String;)V", units).main(&main));
}

#[test]
fn fields_narrow() {
    let constructor = "aload_0 invokespecial java/lang/Object.<init>:()V return";
    let mut class = Class::new("Fields").method(INSTANCE, "<init>", "()V", constructor);
    let mut main = String::from("new Fields dup invokespecial Fields.<init>:()V astore_1 ");
    // The fields of each kind share a name, and only their descriptors tell them apart.
    for kind in NARROW_TYPES {
        class = class.field(INSTANCE, "own", kind).field(STATIC, "common", kind);
        let (own, common) = (format!("Fields.own:{kind}"), format!("Fields.common:{kind}"));
        for value in TOO_WIDE {
            main += &format!("aload_1 ldc {value} putfield {own} aload_1 getfield {own} print I ");
            main += &format!("ldc {value} putstatic {common} getstatic {common} print I ");
        }
    }
    main.extend(NARROW_TYPES.map(|kind| format!("aload_1 getfield Fields.own:{kind} print I ")));
    assert_runs_as_on_a_jvm(class.main(&format!("{main} return")));
}

#[test]
fn array_elements_narrow() {
    let mut main = String::new();
    // Booleans (4) and bytes (8) share their instructions, but not their width.
    for (element, prefix) in [(4, 'b'), (8, 'b'), (5, 'c'), (9, 's')] {
        main += &format!("iconst_2 newarray {element} astore_1 ");
        for value in TOO_WIDE {
            main += &format!("aload_1 iconst_0 ldc {value} {prefix}astore ");
            main += &format!("aload_1 iconst_0 {prefix}aload print I aload_1 iconst_1 {prefix}aload print I ");
        }
    }
    assert_runs_as_on_a_jvm(Class::new("Elements").main(&format!("{main} return")));
}

#[test]
fn results_narrow() {
    let mut class = Class::new("Results");
    let mut main = String::new();
    for kind in NARROW_TYPES {
        class = class.method(STATIC, "pass", &format!("(I){kind}"), "iload_0 ireturn");
        main.extend(TOO_WIDE.map(|value| format!("ldc {value} invokestatic Results.pass:(I){kind} print I ")));
    }
    assert_runs_as_on_a_jvm(class.main(&format!("{main} return")));
}
