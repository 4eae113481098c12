//! BIR's concrete syntax.

use std::fmt::{self, Display, Formatter, Write};

use super::{Action, Dispatch, Function, Guard, Jump, Label, Literal, Record, Step, System, Work};
use crate::classfile::descriptor::{self, Type};
use crate::classfile::{Member, op};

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
        for global in &self.globals {
            writeln!(out, "  {} \\|{}|/;", type_name(global.descriptor), field_name(global))?;
        }
        for table in &self.tables {
            writeln!(out, "\n  virtual +|{}|+ {{", method_name(&table.name))?;
            for (record, function) in &table.rows {
                writeln!(out, "    {} -> {{|{}|}}", record_name(record), method_name(function))?;
            }
            out.write_str("  }\n")?;
        }
        self.functions.iter().try_for_each(|function| write!(out, "\n{function}"))?;
        out.write_str("}\n")
    }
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
        match self.locations.get(label as usize).map_or(0, |location| location.line) {
            0 => format!("l{label}"),
            line => format!("l{label}${line}"),
        }
    }

    fn write_step(&self, out: &mut Formatter, step: &Step, siblings: &[Step]) -> fmt::Result {
        match step.guard {
            Guard::Always => {}
            Guard::Test(holds) => out.write_str(if holds { "when test " } else { "when !test " })?,
            Guard::Key(key) => write!(out, "when key == {key} ")?,
            Guard::OtherKey => {
                let mut joint = "when";
                for sibling in siblings {
                    if let Guard::Key(key) = sibling.guard {
                        write!(out, "{} key != {key} ", std::mem::replace(&mut joint, "&&"))?;
                    }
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
                let field = format!("{}.{name}:{descriptor}", class.replace('/', "."));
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
        let real = |digits: String| match digits.as_str() {
            "inf" => "pINF".to_owned(),
            "-inf" => "nINF".to_owned(),
            _ => digits,
        };
        match *self {
            Literal::Int(value) => write!(out, "{value}"),
            Literal::Long(value) => write!(out, "{value}L"),
            Literal::Float(value) => write!(out, "{}f", real(format!("{value:?}"))),
            Literal::Double(value) => write!(out, "{}d", real(format!("{value:?}"))),
            Literal::Text(text) => out.write_str(&quoted(text.units())),
        }
    }
}

fn quoted(units: impl IntoIterator<Item = u16>) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(special @ (b'"' | b'\\')) => format!("\\{}", char::from(special)),
        Ok(b'\n') => "\\n".to_owned(),
        Ok(printable @ b' '..=b'~') => char::from(printable).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", units.into_iter().map(escape).collect::<String>())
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
    if class.starts_with('[') { type_name(class) } else { format!("(|{}|)", Escaped(&class.replace('/', "."))) }
}

fn type_name(descriptor: &str) -> String {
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
    format!("{}.{}", Escaped(&field.class.replace('/', ".")), Escaped(field.name))
}

fn method_name(method: &Member) -> String {
    format!("{}{}", field_name(method), Escaped(method.descriptor))
}
