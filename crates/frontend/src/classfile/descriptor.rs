//! Field and method descriptors (JVMS 4.3).

/// The types of values, with all references as one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Float,
    Long,
    Double,
    Reference,
    Void,
}

/// Each primitive's descriptor, keyword and wrapper class.
pub const PRIMITIVES: [(Type, &str, &str, &str); 9] = [
    (Type::Boolean, "Z", "boolean", "java/lang/Boolean"),
    (Type::Byte, "B", "byte", "java/lang/Byte"),
    (Type::Char, "C", "char", "java/lang/Character"),
    (Type::Short, "S", "short", "java/lang/Short"),
    (Type::Int, "I", "int", "java/lang/Integer"),
    (Type::Float, "F", "float", "java/lang/Float"),
    (Type::Long, "J", "long", "java/lang/Long"),
    (Type::Double, "D", "double", "java/lang/Double"),
    (Type::Void, "V", "void", "java/lang/Void"),
];

impl Type {
    /// Whether the instructions for arrays of `named` work on arrays of this type.
    #[inline]
    pub fn is_stored_as(self, named: Type) -> bool {
        self == named || (self, named) == (Type::Boolean, Type::Byte)
    }

    pub fn of(descriptor: &str) -> Type {
        match descriptor.as_bytes().first() {
            Some(b'Z') => Type::Boolean,
            Some(b'B') => Type::Byte,
            Some(b'C') => Type::Char,
            Some(b'S') => Type::Short,
            Some(b'I') => Type::Int,
            Some(b'F') => Type::Float,
            Some(b'J') => Type::Long,
            Some(b'D') => Type::Double,
            Some(b'V') => Type::Void,
            _ => Type::Reference,
        }
    }

    /// The primitive that a wrapper class holds.
    pub fn wrapped_by(class: &str) -> Option<Type> {
        PRIMITIVES.iter().find(|entry| entry.3 == class && entry.0 != Type::Void).map(|entry| entry.0)
    }

    fn names(self) -> (&'static str, &'static str, &'static str) {
        let entry = PRIMITIVES.iter().find(|entry| entry.0 == self);
        entry.map_or(("Ljava/lang/Object;", "Object", "java/lang/Object"), |entry| (entry.1, entry.2, entry.3))
    }

    pub fn descriptor(self) -> &'static str {
        self.names().0
    }

    pub fn keyword(self) -> &'static str {
        self.names().1
    }

    pub fn wrapper(self) -> &'static str {
        self.names().2
    }

    /// The type that a value has on the operand stack.
    pub fn computational(self) -> Type {
        match self {
            Type::Boolean | Type::Byte | Type::Char | Type::Short => Type::Int,
            other => other,
        }
    }

    pub fn slots(self) -> u16 {
        match self {
            Type::Void => 0,
            Type::Long | Type::Double => 2,
            _ => 1,
        }
    }

    /// How far this type's load, store or return opcode is from the `int` one.
    pub fn opcode_offset(self) -> u8 {
        match self.computational() {
            Type::Long => 1,
            Type::Float => 2,
            Type::Double => 3,
            Type::Reference => 4,
            Type::Void => 5,
            _ => 0,
        }
    }
}

pub fn is_field(descriptor: &str) -> bool {
    let element = descriptor.trim_start_matches('[');
    let is_valid = match element.strip_prefix('L').and_then(|name| name.strip_suffix(';')) {
        Some(class) => class.split('/').all(|part| !part.is_empty() && !part.contains(['.', ';', '['])),
        None => element.len() == 1 && !matches!(Type::of(element), Type::Reference | Type::Void),
    };
    is_valid && descriptor.len() - element.len() <= u8::MAX.into()
}

pub fn is_method(method: &str) -> bool {
    let (given, result) = (parameters(method).collect::<Vec<_>>(), result(method));
    method == format!("({}){result}", given.concat())
        && given.len() <= u8::MAX.into()
        && given.into_iter().all(is_field)
        && (result == "V" || is_field(result))
}

/// The descriptors of a method's parameters.
pub fn parameters(method: &str) -> impl Iterator<Item = &str> {
    let mut rest = method.strip_prefix('(').unwrap_or(")");
    std::iter::from_fn(move || {
        let element = rest.bytes().position(|byte| byte != b'[')?;
        let length = match rest.as_bytes()[element] {
            b')' => return None,
            b'L' => rest.find(';')? + 1,
            _ => element + 1,
        };
        let (parameter, after) = rest.split_at_checked(length)?;
        rest = after;
        Some(parameter)
    })
}

/// The descriptor of a method's result.
pub fn result(method: &str) -> &str {
    let end = 1 + parameters(method).map(str::len).sum::<usize>();
    method.get(end + 1..).unwrap_or("V")
}

/// The name that instructions use for a reference type: arrays keep their descriptor.
pub fn class_name(descriptor: &str) -> &str {
    descriptor.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(descriptor)
}

pub fn of_class(name: &str) -> String {
    if name.starts_with('[') { name.to_owned() } else { format!("L{name};") }
}

/// The type as Java source spells it.
pub fn source_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match Type::of(element) {
        Type::Reference => class_name(element).replace('/', "."),
        primitive => primitive.keyword().to_owned(),
    };
    name + &"[]".repeat(descriptor.len() - element.len())
}
