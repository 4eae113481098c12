//! A Java program's translation, as text that [`super::read`] takes back.

use std::fmt::{self, Display, Formatter, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use bogorvm_base::wording::dotted;

use super::{Action, Dispatch, Function, Guard, Jump, Label, Literal, Record, Step, System, Work, syntax};
use crate::classfile::descriptor::{self, Type};
use crate::classfile::{ClassDef, Member, MemberDef, flag, op};

/// The parser takes only so many operators in a row, so the guard of a large switch's default has brackets.
const KEYS_IN_BRACKETS: usize = 500;

const VM_EXTENSION: &str = "  extension VM for bogorvm.VM {
    typedef F;
    actiondef max(VM.F, int locals, int stack);
    actiondef zro(VM.F, int opcode);
    actiondef one(VM.F, int opcode, int operand);
    actiondef lcl(VM.F, int opcode, int slot);
    actiondef fld(VM.F, int opcode, string field);
    actiondef typ<`T>(VM.F, int opcode);
    actiondef cmp(VM.F, int opcode, lazy boolean test);
    actiondef arr<`T>(VM.F, int dimensions);
    actiondef inc(VM.F, int slot, int amount);
    actiondef ldc<`T>(VM.F, `T constant);
    actiondef key(VM.F, lazy int key);
    actiondef only<`T>(VM.F);
    actiondef refuse(VM.F, string reason);
    expdef (|java.lang.Object|) receiver(VM.F, int depth);
    expdef VM.F call(VM.F, int slots);
  }
";

impl Display for System<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "system <|{}|> {{\n{VM_EXTENSION}\n  const Op {{", Escaped(&self.name))?;
        for row in op::ALL.chunks(6) {
            out.write_str("   ")?;
            row.iter().try_for_each(|(number, name)| write!(out, " {name} = {number};"))?;
            out.write_char('\n')?;
        }
        out.write_str("  }\n")?;
        self.records.iter().try_for_each(|record| write!(out, "\n{record}"))?;
        if !self.globals.is_empty() {
            out.write_char('\n')?;
        }
        for (global, initial) in &self.globals {
            let initial = match (initial, global.descriptor) {
                (Some(Literal::Int(value)), "Z") => format!(" := {}", *value != 0),
                _ => initial.map(|initial| format!(" := {initial}")).unwrap_or_default(),
            };
            writeln!(out, "  {} \\|{}|/{initial};", type_name(global.descriptor), field_name(global))?;
        }
        for table in &self.tables {
            writeln!(out, "\n  virtual +|{}|+ {{", method_name(&table.name))?;
            for (record, function) in &table.rows {
                writeln!(out, "    {} -> {{|{}|}}", record_name(record), method_name(function))?;
            }
            out.write_str("  }\n")?;
        }
        self.functions.iter().try_for_each(|function| write!(out, "\n{function}"))?;
        out.write_str(
            "\n  // What the class files say besides: access flags, and for reflection each file without its code.\n",
        )?;
        self.records.iter().try_for_each(|record| write_details(out, record.class))?;
        out.write_str("}\n")
    }
}

fn write_details(out: &mut Formatter, class: &ClassDef) -> fmt::Result {
    writeln!(out, "  const .|{}|. {{", Escaped(&dotted(class.name)))?;
    writeln!(out, "    VERSION = {};\n    FLAGS = {:#06x};", class.version, class.flags)?;
    class.source_file.iter().try_for_each(|file| writeln!(out, "    SOURCE = {};", quoted(file.encode_utf16())))?;
    let member = |def: &MemberDef| Member { class: class.name, name: def.name, descriptor: def.descriptor };
    for field in &class.fields {
        let [open, close] = if field.has(flag::STATIC) { ["\\|", "|/"] } else { ["/|", "|\\"] };
        writeln!(out, "    {open}{}{close} = {:#06x};", field_name(&member(field)), field.flags)?;
    }
    for method in &class.methods {
        writeln!(out, "    {{|{}|}} = {:#06x};", method_name(&member(method)), method.flags)?;
    }
    if class.version != 0 {
        writeln!(out, "    ATTRIBUTES = \"{}\";", BASE64_STANDARD.encode(class.without_code()))?;
    }
    out.write_str("  }\n")
}

impl Display for Record {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let top = if self.parents.is_empty() { "top " } else { "" };
        let throwable = if self.throwable { "throwable " } else { "" };
        write!(out, "  {top}{throwable}record {}", record_name(self.name))?;
        for (index, parent) in self.parents.iter().enumerate() {
            write!(out, "{}{}", if index == 0 { " extends " } else { ", " }, record_name(parent))?;
        }
        out.write_str(" {\n")?;
        for field in &self.fields {
            writeln!(out, "    {} /|{}|\\;", type_name(field.descriptor), field_name(field))?;
        }
        out.write_str("  }\n")
    }
}

impl Display for Function<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "  function {{|{}|}}(", method_name(&self.name))?;
        if self.has_receiver {
            write!(out, "transient {} [|this|], ", record_name(self.name.class))?;
        }
        out.write_str("VM.F f) {\n    boolean test;\n    int key;\n")?;
        if !self.handlers.is_empty() {
            out.write_str("    (|java.lang.Throwable|) thrown;\n")?;
        }
        let (locals, stack) = (self.max_locals, self.max_stack);
        writeln!(out, "    loc entry: do independent {{ VM.max(f, {locals}, {stack}); }} goto {};", self.label(0))?;
        for (index, location) in self.locations.iter().enumerate() {
            write!(out, "    loc {}:", self.label(index as Label))?;
            for step in location.steps {
                out.write_str(if location.steps.len() == 1 { " " } else { "\n      " })?;
                self.write_step(out, step, location.steps)?;
            }
            out.write_char('\n')?;
        }
        for handler in self.handlers {
            let covered: Vec<String> = handler.covers.clone().map(|label| self.label(label)).collect();
            let (record, target) = (record_name(handler.record), self.label(handler.target));
            writeln!(out, "    catch {record} thrown at {} goto {target};", covered.join(", "))?;
        }
        out.write_str("  }\n")
    }
}

impl Function<'_> {
    fn label(&self, label: Label) -> String {
        super::label(label, self.locations.get(label as usize).map_or(0, |location| location.line))
    }

    fn write_step(&self, out: &mut Formatter, step: &Step, siblings: &[Step]) -> fmt::Result {
        match step.guard {
            Guard::Always => {}
            Guard::Test(holds) => out.write_str(if holds { "when test " } else { "when !test " })?,
            Guard::Key(key) => write!(out, "when key == {key} ")?,
            Guard::OtherKey => {
                let key =
                    |step: &Step| if let Guard::Key(key) = step.guard { Some(format!("key != {key}")) } else { None };
                let tests: Vec<String> = siblings.iter().filter_map(key).collect();
                match &Vec::from_iter(tests.chunks(KEYS_IN_BRACKETS).map(|tests| tests.join(" && ")))[..] {
                    [] => {}
                    [all] => write!(out, "when {all} ")?,
                    groups => write!(out, "when ({}) ", groups.join(") && ("))?,
                }
            }
        }
        let mode = if step.independent { "independent " } else { "" };
        match step.work {
            Work::Nothing => write!(out, "do {mode}{{ }}")?,
            Work::Action(action) => write!(out, "do {mode}{{ {action}; }}")?,
            Work::Invoke(dispatch, method) => {
                let name = method_name(&method);
                let slots: u16 = descriptor::parameters(method.descriptor).map(|each| Type::of(each).slots()).sum();
                let receiver_and_frame = format!("VM.receiver(f, {slots}), VM.call(f, {})", slots + 1);
                match dispatch {
                    Dispatch::Static => write!(out, "{mode}invoke {{|{name}|}}(VM.call(f, {slots}))")?,
                    Dispatch::Special => write!(out, "{mode}invoke {{|{name}|}}({receiver_and_frame})")?,
                    Dispatch::Virtual => write!(out, "{mode}invoke virtual +|{name}|+({receiver_and_frame})")?,
                }
            }
        }
        match step.jump {
            Jump::Goto(target) => write!(out, " goto {};", self.label(target)),
            Jump::Return => out.write_str(" return;"),
        }
    }
}

impl Display for Action {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Action::Zro(opcode) => write!(out, "VM.zro(f, Op.{})", op::name(opcode)),
            Action::One(opcode, operand) => write!(out, "VM.one(f, Op.{}, {operand})", op::name(opcode)),
            Action::Lcl(opcode, slot) => write!(out, "VM.lcl(f, Op.{}, {slot})", op::name(opcode)),
            Action::Fld(opcode, Member { class, name, descriptor }) => {
                let field = format!("{}.{name}:{descriptor}", dotted(class));
                write!(out, "VM.fld(f, Op.{}, {})", op::name(opcode), quoted(field.encode_utf16()))
            }
            Action::Typ(opcode, class) => write!(out, "VM.typ<{}>(f, Op.{})", record_name(class), op::name(opcode)),
            Action::Cmp(opcode) => write!(out, "VM.cmp(f, Op.{}, test)", op::name(opcode)),
            Action::Arr(class, dimensions) => write!(out, "VM.arr<{}>(f, {dimensions})", record_name(class)),
            Action::Inc(slot, amount) => write!(out, "VM.inc(f, {slot}, {amount})"),
            Action::Ldc(literal) => write!(out, "VM.ldc(f, {literal})"),
            Action::Key => out.write_str("VM.key(f, key)"),
            Action::Only(class) => write!(out, "VM.only<{}>(f)", record_name(class)),
            Action::Refuse(reason) => write!(out, "VM.refuse(f, {})", quoted(reason.encode_utf16())),
        }
    }
}

impl Display for Literal {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Literal::Int(value) => write!(out, "{value}"),
            Literal::Long(value) => write!(out, "{value}L"),
            Literal::Float(value) => syntax::Literal::Float(value.to_bits()).fmt(out),
            Literal::Double(value) => syntax::Literal::Double(value.to_bits()).fmt(out),
            Literal::Text(text) => out.write_str(&quoted(text.units())),
        }
    }
}

fn quoted(units: impl IntoIterator<Item = u16>) -> String {
    syntax::Literal::Text(units.into_iter().collect()).to_string()
}

/// A name from a class file, without the characters that could end its brackets or its line.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|each| match each {
            _ if matches!(each, '|' | '\\') || each.is_control() => write!(out, "\\u{:04x}", u32::from(each)),
            _ => out.write_char(each),
        })
    }
}

fn record_name(class: &str) -> String {
    if class.starts_with('[') { type_name(class) } else { format!("(|{}|)", Escaped(&dotted(class))) }
}

pub(super) fn type_name(descriptor: &str) -> String {
    match Type::of(descriptor) {
        Type::Reference => match descriptor.strip_prefix('[') {
            Some(element) => type_name(element) + "[]",
            None => record_name(descriptor::class_name(descriptor)),
        },
        Type::Byte => "int wrap (-128, 127)".to_owned(),
        Type::Char => "int wrap (0, 65535)".to_owned(),
        Type::Short => "int wrap (-32768, 32767)".to_owned(),
        other => other.keyword().to_owned(),
    }
}

fn field_name(field: &Member) -> String {
    format!("{}.{}", Escaped(&dotted(field.class)), Escaped(field.name))
}

fn method_name(method: &Member) -> String {
    format!("{}{}", field_name(method), Escaped(method.descriptor))
}
