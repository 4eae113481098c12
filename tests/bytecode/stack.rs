//! The stack instructions in all their forms. A translation to registers must not lose or alias a value.

use crate::bytecode::assembler::{Class, STATIC};
use crate::bytecode::harness::assert_runs_as_on_a_jvm;

/// The widths of the values that an instruction takes, deepest first, and which of them it leaves.
type Form = (&'static [usize], &'static [usize]);

/// Runs each form with several mixes of types, and with each disturbance before and after the instruction.
#[track_caller]
fn run(instruction: &str, forms: &[Form]) {
    let mut class = Class::new("Shuffle");
    let mut main = String::new();
    for (form, &(widths, leaves)) in forms.iter().enumerate() {
        for mix in 0..3 {
            let values: Vec<Value> = widths.iter().enumerate().map(|(at, &width)| Value::new(at, width, mix)).collect();
            let set: String = values.iter().map(|value| value.store(1)).collect();
            let load: String = values.iter().map(Value::load).collect();
            let overwrite: String = values.iter().map(|value| value.store(2)).collect();
            let print: String = leaves.iter().rev().map(|&at| format!("print {} ", values[at].kind)).collect();
            let print_locals: String =
                values.iter().map(|value| format!("{} print {} ", value.load(), value.kind)).collect();
            let bodies = [
                instruction.to_owned(),
                format!("{overwrite} {instruction}"),
                format!("{instruction} {overwrite}"),
                format!("iload_0 ifeq join {overwrite} join: {instruction}"),
                format!("{instruction} iload_0 ifeq join {overwrite} join:"),
                format!("iload_0 ifeq other {instruction} goto join other: {overwrite} {instruction} join:"),
            ];
            for (index, body) in bodies.iter().enumerate() {
                let name = format!("form{form}mix{mix}body{index}");
                // The 99 shows whether the instruction reached too deep.
                let code = format!("{set} bipush 99 {load} {body} {print} print I {print_locals} return");
                class = class.method(STATIC, &name, "(I)V", &code);
                let call = format!("invokestatic Shuffle.{name}:(I)V");
                main += &format!("ldc_w '{name}' print A iconst_0 {call} iconst_1 {call} ");
            }
        }
    }
    assert_runs_as_on_a_jvm(class.main(&format!("{main} return")));
}

/// A value that lives in a local of its own.
struct Value {
    kind: char,
    prefix: char,
    local: usize,
}

impl Value {
    fn new(at: usize, width: usize, mix: usize) -> Value {
        let kinds: &[_] = if width == 1 { &[('I', 'i'), ('A', 'a'), ('F', 'f')] } else { &[('J', 'l'), ('D', 'd')] };
        let (kind, prefix) = kinds[(at + mix) % kinds.len()];
        Value { kind, prefix, local: 1 + 2 * at }
    }

    fn load(&self) -> String {
        format!("{}load {} ", self.prefix, self.local)
    }

    fn store(&self, generation: usize) -> String {
        let number = 10 * generation + self.local;
        let push = match self.kind {
            'I' => format!("ldc_w {number}"),
            'A' => format!("ldc_w 's{number}'"),
            'F' => format!("ldc_w {number}.5F"),
            'J' => format!("ldc2_w {number}000000007L"),
            _ => format!("ldc2_w {number}.25D"),
        };
        format!("{push} {}store {} ", self.prefix, self.local)
    }
}

#[test]
fn swap() {
    run("swap", &[(&[1, 1], &[1, 0])]);
}

#[test]
fn pop2() {
    run("pop2", &[(&[1, 1], &[]), (&[2], &[]), (&[2, 1, 1], &[0]), (&[1, 2], &[0])]);
}

#[test]
fn dup() {
    run("dup", &[(&[1], &[0, 0])]);
}

#[test]
fn dup_x1() {
    run("dup_x1", &[(&[1, 1], &[1, 0, 1])]);
}

#[test]
fn dup_x2() {
    run("dup_x2", &[(&[1, 1, 1], &[2, 0, 1, 2]), (&[2, 1], &[1, 0, 1])]);
}

#[test]
fn dup2() {
    run("dup2", &[(&[1, 1], &[0, 1, 0, 1]), (&[2], &[0, 0])]);
}

#[test]
fn dup2_x1() {
    run("dup2_x1", &[(&[1, 1, 1], &[1, 2, 0, 1, 2]), (&[1, 2], &[1, 0, 1])]);
}

#[test]
fn dup2_x2() {
    let forms: [Form; 4] = [
        (&[1, 1, 1, 1], &[2, 3, 0, 1, 2, 3]),
        (&[1, 1, 2], &[2, 0, 1, 2]),
        (&[2, 1, 1], &[1, 2, 0, 1, 2]),
        (&[2, 2], &[1, 0, 1]),
    ];
    run("dup2_x2", &forms);
}

#[test]
fn values_rotate_on_the_stack_around_a_loop() {
    assert_runs_as_on_a_jvm(Class::new("Rotate").main(
        "iconst_5 istore_1 iconst_1 iconst_2 iconst_3
         loop: dup_x2 pop dup print I iinc 1 -1 iload_1 ifgt loop
         iconst_3 istore_1
         again: swap iinc 1 -1 iload_1 ifgt again
         print I print I print I return",
    ));
}

#[test]
fn a_loaded_value_outlives_changes_to_its_local() {
    assert_runs_as_on_a_jvm(Class::new("Outlive").main(
        "iconst_1 istore_1 iconst_2 istore_2
         iload_1 iinc 1 10 iload_1 print I print I
         iload_1 iload_2 istore_1 istore_2 iload_1 print I iload_2 print I
         iload_2 ldc2_w -1L lstore_1 print I            // a long covers the next local too
         lload_1 ldc 'text' astore_2 print J            // and is broken by a store to its second half
         aload_2 iconst_4 istore_2 print A
         return",
    ));
}

#[test]
fn a_branch_tests_a_value_that_was_shuffled() {
    assert_runs_as_on_a_jvm(Class::new("Tested").main(
        "iconst_1 iconst_2 swap dup2 if_icmplt wrong print I print I
         iconst_0 iconst_5 swap ifeq right return
         wrong: pop2 return
         right: iconst_1 swap dup_x1 pop tableswitch 1 [ one ] other
         one: print I return
         other: ineg print I return",
    ));
}

#[test]
fn an_unconstructed_object_is_shuffled_and_stored() {
    assert_runs_as_on_a_jvm(Class::new("Unconstructed").main(
        "ldc 'a' new java/lang/StringBuffer dup_x1 swap
         invokespecial java/lang/StringBuffer.<init>:(Ljava/lang/String;)V print A
         new java/lang/StringBuffer astore_1 aload_1 aload_1 ldc 'b'
         invokespecial java/lang/StringBuffer.<init>:(Ljava/lang/String;)V print A aload_1 print A
         return",
    ));
}
