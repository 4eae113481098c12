//! Reads the printed translation of a Java program back into classes.
//!
//! Calls are dispatched by the JVM's rules, as for a class file, so the virtual tables are only for the human reader.

mod bodies;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use bogorvm_base::Error;
use bogorvm_base::host_stack::on_deep_stack;
use bogorvm_base::wording::dotted;

use super::syntax::{self, Declaration, Diagnostic, Expression, ExpressionKind, Name, Source, Span, TypeKind};
use crate::arena;
use crate::classfile::{Body, ClassDef, Constant, Member, MemberDef, Text, descriptor, flag, keep, validate};

type Read<T> = Result<T, Diagnostic>;

fn refuse<T>(span: Span, message: impl Into<String>) -> Read<T> {
    Err(Diagnostic { span, message: message.into() })
}

pub fn classes(source: &Source) -> Result<Vec<ClassDef>, Error> {
    on_deep_stack(|| {
        let system = syntax::parse(&source.text).map_err(|errors| source.error(errors))?;
        let (mut classes, mut errors) = (Classes::default(), Vec::new());
        // Records come first and their details last, whatever the order in the file.
        let mut declarations: Vec<&Declaration> = system.declarations.iter().collect();
        declarations
            .sort_by_key(|it| (matches!(it, Declaration::Constants(..)), !matches!(it, Declaration::Record(_))));
        errors.extend(declarations.into_iter().filter_map(|declaration| classes.add(declaration).err()));
        if errors.is_empty() { Ok(classes.0.into_values().collect()) } else { Err(source.error(errors)) }
    })
}

#[derive(Default)]
struct Classes(BTreeMap<&'static str, ClassDef>);

impl Classes {
    fn named(&mut self, class: &str, span: Span) -> Read<&mut ClassDef> {
        self.0
            .get_mut(class)
            .map_or_else(|| refuse(span, format!("there is no record for class {}", dotted(class))), Ok)
    }

    fn add(&mut self, declaration: &Declaration) -> Read<()> {
        let name = declaration.name();
        match declaration {
            Declaration::Record(record) => {
                let parents: Vec<&'static str> = record.parents.iter().map(class_named).collect::<Read<_>>()?;
                let Some((&parent, interfaces)) = parents.split_first() else { return Ok(()) };
                let fields = record.fields.iter().map(|each| Ok(field(each, 0)?.1)).collect::<Read<_>>()?;
                let (class, parent, interfaces) = (class_named(name)?, Some(parent), interfaces.to_vec());
                let def =
                    ClassDef { name: class, flags: flag::PUBLIC, parent, interfaces, fields, ..ClassDef::default() };
                self.0.insert(class, def).map_or(Ok(()), |_| refuse(name.span, "this record is defined more than once"))
            }
            Declaration::Global(global) => {
                let (class, field) = field(global, flag::STATIC)?;
                self.named(class, name.span).map(|class| class.fields.push(field))
            }
            Declaration::Function(function) => {
                let (Member { class, name: method, descriptor }, code) = (method_named(name)?, bodies::code(function)?);
                let flags = if function.parameters.len() == 1 { flag::PUBLIC | flag::STATIC } else { flag::PUBLIC };
                let def = MemberDef {
                    body: Body::Printed(arena::keep(code)),
                    ..MemberDef::synthetic(method, descriptor, flags)
                };
                self.named(class, name.span).map(|class| class.methods.push(def))
            }
            Declaration::Constants(_, details) if name.text.starts_with(".|") => {
                add_details(self.named(class_named(name)?, name.span)?, details)
            }
            Declaration::Constants(..) | Declaration::Table(_) if name.text == "Op" || name.text.starts_with("+|") => {
                Ok(())
            }
            Declaration::Extension(extension) if extension.implementation.text == super::VM => Ok(()),
            _ => {
                refuse(name.span, "the translation of a Java program holds only records, globals, tables and functions")
            }
        }
    }
}

/// What a class file says beyond BIR: the class's and members' flags, the members' order, and what reflection shows.
fn add_details(class: &mut ClassDef, details: &[(Name, Expression)]) -> Read<()> {
    let (mut fields, mut methods, mut reflected) = (Vec::new(), Vec::new(), ClassDef::default());
    for (name, value) in details {
        match name.text.as_str() {
            "VERSION" => class.version = integer(value)?,
            "FLAGS" => class.flags = integer(value)?,
            "SOURCE" => class.source_file = Some(text(value)?),
            "ATTRIBUTES" => {
                let bytes = BASE64_STANDARD.decode(text(value)?).map_err(|error| error.to_string());
                let valid =
                    |bytes: Vec<u8>| ClassDef::read(arena::keep(bytes)).and_then(|def| validate(&def).map(|()| def));
                let read = bytes.and_then(|bytes| valid(bytes).map_err(|cause| cause.to_string()));
                reflected = read.or_else(|cause| refuse(name.span, format!("this is damaged: {cause}")))?;
            }
            _ if name.text.starts_with("{|") => {
                let (Member { name: method, descriptor, .. }, flags) = (method_named(name)?, integer(value)?);
                let own = class.methods.extract_if(.., |it| (it.name, it.descriptor) == (method, descriptor)).next();
                let def = own.unwrap_or(MemberDef::synthetic(method, descriptor, flags));
                if (flags & (flag::ABSTRACT | flag::NATIVE) == 0) != own.is_some()
                    || def.has(flag::STATIC) != (flags & flag::STATIC != 0)
                {
                    return refuse(name.span, "these flags do not fit the function, or the function is missing");
                }
                methods.push(MemberDef { flags, ..def });
            }
            _ => {
                let ((_, field), flags) = (qualified(inside(name)?, name.span)?, integer::<u16>(value)?);
                let is_meant =
                    |it: &mut MemberDef| it.name == field && it.has(flag::STATIC) == (flags & flag::STATIC != 0);
                let Some(def) = class.fields.extract_if(.., is_meant).next() else {
                    return refuse(name.span, "there is no such field");
                };
                fields.push(MemberDef { flags, ..def });
            }
        }
    }
    class.attributes = reflected.attributes;
    for (members, listed, reflected) in
        [(&mut class.fields, fields, reflected.fields), (&mut class.methods, methods, reflected.methods)]
    {
        members.splice(..0, listed);
        for member in members {
            let twin = reflected.iter().find(|it| (it.name, it.descriptor) == (member.name, member.descriptor));
            member.attributes = twin.map_or(member.attributes, |twin| twin.attributes);
        }
    }
    Ok(())
}

/// With its class.
fn field(variable: &syntax::Variable, flags: u16) -> Read<(&'static str, MemberDef)> {
    let (class, name) = qualified(inside(&variable.name)?, variable.name.span)?;
    let (descriptor, initial) =
        (keep(descriptor_of(&variable.ty)?), variable.initial.as_ref().map(constant).transpose()?);
    let body = Body::Initial(initial.map(arena::keep));
    Ok((class, MemberDef { body, ..MemberDef::synthetic(name, descriptor, flag::PUBLIC | flags) }))
}

/// Without its brackets and escapes.
fn inside(name: &Name) -> Read<&'static str> {
    let Some(inside) = name.text.get(2..name.text.len().saturating_sub(2)).filter(|_| name.text.as_bytes()[1] == b'|')
    else {
        return refuse(name.span, "expected a Java name in brackets, such as `(|java.lang.Object|)`");
    };
    let mut parts = inside.split("\\u");
    let start = parts.next().unwrap_or_default().to_owned();
    let unescaped = parts.try_fold(start, |text, part| {
        Some(format!("{text}{}{}", char::from_u32(u32::from_str_radix(part.get(..4)?, 16).ok()?)?, &part[4..]))
    });
    unescaped.map_or_else(|| refuse(name.span, "this name has a malformed escape"), |text| Ok(keep(text)))
}

fn class_named(name: &Name) -> Read<&'static str> {
    let class = keep(inside(name)?.replace('.', "/"));
    if descriptor::is_field(&format!("L{class};")) {
        Ok(class)
    } else {
        refuse(name.span, "no class can have this name")
    }
}

/// The class and the member of `package.Class.member`.
fn qualified(name: &'static str, span: Span) -> Read<(&'static str, &'static str)> {
    match name.rsplit_once('.').map(|(class, member)| (keep(class.replace('.', "/")), member)) {
        Some((class, member)) if !member.is_empty() && descriptor::is_field(&descriptor::of_class(class)) => {
            Ok((class, member))
        }
        _ => refuse(span, "expected a class, a dot and a member"),
    }
}

fn method_named(name: &Name) -> Read<Member> {
    let (class, member) = qualified(inside(name)?, name.span)?;
    // A method's own name may hold a bracket.
    match member
        .rmatch_indices('(')
        .map(|(at, _)| member.split_at(at))
        .find(|(_, descriptor)| descriptor::is_method(descriptor))
    {
        Some((method, descriptor)) => Ok(Member { class, name: method, descriptor }),
        None => refuse(name.span, "expected a method's name and descriptor"),
    }
}

fn descriptor_of(ty: &syntax::Type) -> Read<String> {
    match &*ty.kind {
        TypeKind::Named(name) => class_named(name).map(descriptor::of_class),
        TypeKind::Array(element) => Ok(format!("[{}", descriptor_of(element)?)),
        _ => {
            let mut primitives = descriptor::PRIMITIVES.iter().map(|primitive| primitive.1);
            let found = primitives.find(|primitive| super::print::type_name(primitive) == ty.to_string());
            found.map_or_else(|| refuse(ty.span, "Java has no such type"), |primitive| Ok(primitive.to_owned()))
        }
    }
}

fn constant(expression: &Expression) -> Read<Constant> {
    let literal = match &*expression.kind {
        ExpressionKind::Literal(literal) => Some(literal.clone()),
        ExpressionKind::Unary("-", operand) if let ExpressionKind::Literal(literal) = &*operand.kind => {
            literal.negated()
        }
        _ => None,
    };
    Ok(match literal {
        Some(syntax::Literal::Boolean(value)) => Constant::Int(value.into()),
        Some(syntax::Literal::Int(value)) => Constant::Int(value),
        Some(syntax::Literal::Long(value)) => Constant::Long(value),
        Some(syntax::Literal::Float(bits)) => Constant::Float(f32::from_bits(bits)),
        Some(syntax::Literal::Double(bits)) => Constant::Double(f64::from_bits(bits)),
        Some(syntax::Literal::Text(units)) => Constant::Text(Text::from_units(units)),
        Some(syntax::Literal::Null) | None => return refuse(expression.span, "expected a number or a string"),
    })
}

fn integer<T: TryFrom<i32>>(expression: &Expression) -> Read<T> {
    match constant(expression)? {
        Constant::Int(value) if let Ok(value) = T::try_from(value) => Ok(value),
        _ => refuse(expression.span, format!("expected an integer of {} bits", 8 * size_of::<T>())),
    }
}

fn text(expression: &Expression) -> Read<&'static str> {
    match constant(expression)? {
        Constant::Text(text) => Ok(keep(String::from_utf16_lossy(&text.units()))),
        _ => refuse(expression.span, "expected a string"),
    }
}
