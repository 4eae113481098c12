//! The types of one model, each stored once, so that equal types have equal numbers.

use rustc_hash::FxHashMap;

/// A name is cut off below this many levels of arrays and type arguments.
const SHOWN_LEVELS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub u32);

/// Each converts to the later ones without a cast.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Number {
    Int,
    Long,
    Float,
    Double,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i64,
    pub high: i64,
    pub wraps: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Type {
    /// That of whatever has an error. It fits everywhere, so that no second error follows.
    Unknown,
    Null,
    Boolean,
    Number(Number),
    Range(Number, Range),
    Tid,
    Text,
    Lock,
    /// Cells that an extension keeps inside one of its values.
    List,
    Enum(usize),
    Record(usize),
    Array(TypeId),
    Extension(usize, Vec<TypeId>),
    Variable(String),
    Arrow(Vec<TypeId>, TypeId),
}

pub struct Enum {
    pub name: String,
    pub elements: Vec<String>,
    pub positions: FxHashMap<String, u64>,
}

#[derive(Default)]
pub struct Record {
    pub name: String,
    /// With itself, sorted.
    pub ancestors: Vec<usize>,
    pub is_throwable: bool,
    /// With those that it inherits.
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: TypeId,
    /// From the object's address. It is the same in every descendant.
    pub offset: u32,
}

/// A `typedef` or `ptypedef`.
pub struct Typedef {
    pub extension: usize,
    /// What the model calls the extension.
    pub qualifier: String,
    pub name: String,
    pub is_reference: bool,
    pub arity: usize,
}

#[derive(Default)]
pub struct Types {
    /// Each with its depth, and whether it holds a type variable.
    all: Vec<(Type, usize, bool)>,
    ids: FxHashMap<Type, TypeId>,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    pub typedefs: Vec<Typedef>,
    pub top: Option<usize>,
}

impl TypeId {
    pub const UNKNOWN: TypeId = TypeId(0);
    pub const NULL: TypeId = TypeId(1);
    pub const BOOLEAN: TypeId = TypeId(2);
    pub const TID: TypeId = TypeId(3);
    pub const TEXT: TypeId = TypeId(4);
    pub const LOCK: TypeId = TypeId(5);
    pub const LIST: TypeId = TypeId(6);
    pub const INT: TypeId = Number::Int.ty();
    pub const LONG: TypeId = Number::Long.ty();
    pub const FLOAT: TypeId = Number::Float.ty();
    pub const DOUBLE: TypeId = Number::Double.ty();
}

impl Number {
    pub const fn ty(self) -> TypeId {
        TypeId(7 + self as u32)
    }

    pub fn is_integral(self) -> bool {
        self <= Number::Long
    }

    fn keyword(self) -> &'static str {
        ["int", "long", "float", "double"][self as usize]
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.all[id.0 as usize].0
    }
}

impl Types {
    pub fn new() -> Types {
        let mut types = Types::default();
        let plain = [Type::Unknown, Type::Null, Type::Boolean, Type::Tid, Type::Text, Type::Lock, Type::List];
        let numbers = [Number::Int, Number::Long, Number::Float, Number::Double].map(Type::Number);
        plain.into_iter().chain(numbers).for_each(|ty| _ = types.intern(ty));
        types
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let (id, parts) = (TypeId(self.all.len() as u32), ty.parts());
        if parts.contains(&TypeId::UNKNOWN) {
            return TypeId::UNKNOWN;
        }
        let depth = parts.iter().map(|&part| self.depth(part) + 1).max().unwrap_or(0);
        let is_generic = matches!(ty, Type::Variable(_)) || parts.iter().any(|&part| self.is_generic(part));
        self.ids.insert(ty.clone(), id);
        self.all.push((ty, depth, is_generic));
        id
    }

    pub fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.all.len() as u32).map(TypeId)
    }

    pub fn depth(&self, id: TypeId) -> usize {
        self.all[id.0 as usize].1
    }

    pub fn is_generic(&self, id: TypeId) -> bool {
        self.all[id.0 as usize].2
    }

    pub fn number(&self, id: TypeId) -> Option<Number> {
        match self[id] {
            Type::Number(number) | Type::Range(number, _) => Some(number),
            _ => None,
        }
    }

    /// An array has those of the `top` record.
    pub fn fields(&self, id: TypeId) -> &[Field] {
        match (&self[id], self.top) {
            (&Type::Record(index), _) | (Type::Array(_), Some(index)) => &self.records[index].fields,
            _ => &[],
        }
    }

    /// A range's plain type, and any other type itself.
    pub fn unbounded(&self, id: TypeId) -> TypeId {
        self.number(id).map_or(id, Number::ty)
    }

    /// Whether its values are addresses. Strings are not: there are only those that the model spells out.
    pub fn is_address(&self, id: TypeId) -> bool {
        match self[id] {
            Type::Null | Type::Tid | Type::Lock | Type::List | Type::Record(_) | Type::Array(_) => true,
            Type::Extension(typedef, _) => self.typedefs[typedef].is_reference,
            _ => false,
        }
    }

    /// Whether a value of one type is, as it stands, one of the other.
    pub fn is_subtype(&self, lower: TypeId, upper: TypeId) -> bool {
        lower == upper
            || match (&self[lower], &self[upper]) {
                (Type::Unknown, _) | (_, Type::Unknown) | (Type::Null, Type::Text) => true,
                (Type::Null, _) => self.is_address(upper),
                (Type::Range(narrow, _), Type::Number(wide)) => narrow == wide,
                (Type::Record(lower), Type::Record(upper)) => {
                    self.records[*lower].ancestors.binary_search(upper).is_ok()
                }
                (Type::Array(_), Type::Record(upper)) => self.top == Some(*upper),
                _ => false,
            }
    }

    /// What an unset variable holds. In a range without zero, that is the nearer bound.
    pub fn default_value(&self, id: TypeId) -> u64 {
        match self[id] {
            Type::Range(_, range) => 0.clamp(range.low, range.high) as u64,
            _ => 0,
        }
    }

    pub fn name(&self, id: TypeId) -> String {
        self.name_within(id, SHOWN_LEVELS)
    }

    fn name_within(&self, id: TypeId, levels: usize) -> String {
        let Some(levels) = levels.checked_sub(1) else { return "...".to_owned() };
        let list = |parts: &[TypeId], joint| {
            parts.iter().map(|&part| self.name_within(part, levels)).collect::<Vec<_>>().join(joint)
        };
        match &self[id] {
            Type::Unknown => "?".to_owned(),
            Type::Null => "null".to_owned(),
            Type::Boolean => "boolean".to_owned(),
            Type::Number(number) => number.keyword().to_owned(),
            Type::Range(number, Range { low, high, wraps }) => {
                format!("{} {}({low}, {high})", number.keyword(), if *wraps { "wrap " } else { "" })
            }
            Type::Tid => "tid".to_owned(),
            Type::Text => "string".to_owned(),
            Type::Lock => "lock".to_owned(),
            Type::List => "list".to_owned(),
            Type::Enum(index) => self.enums[*index].name.clone(),
            Type::Record(index) => self.records[*index].name.clone(),
            Type::Array(element) => format!("{}[]", self.name_within(*element, levels)),
            Type::Extension(typedef, arguments) => {
                let Typedef { qualifier, name, .. } = &self.typedefs[*typedef];
                match arguments[..] {
                    [] => format!("{qualifier}.{name}"),
                    _ => format!("{qualifier}.{name}<{}>", list(arguments, ", ")),
                }
            }
            Type::Variable(name) => format!("'{name}"),
            Type::Arrow(parameters, result) => {
                let parameters = if parameters.is_empty() { "unit".to_owned() } else { list(parameters, " * ") };
                format!("{parameters} -> {}", self.name_within(*result, levels))
            }
        }
    }
}

impl Type {
    /// The types that it is made of.
    pub fn parts(&self) -> Vec<TypeId> {
        match self {
            Type::Array(element) => vec![*element],
            Type::Extension(_, arguments) => arguments.clone(),
            Type::Arrow(parameters, result) => parameters.iter().chain([result]).copied().collect(),
            _ => Vec::new(),
        }
    }
}

impl Range {
    /// What a variable of this range holds once the value is stored in it. None if that is an error.
    pub fn confine(self, value: i64) -> Option<i64> {
        if (self.low..=self.high).contains(&value) {
            return Some(value);
        }
        let (low, size) = (i128::from(self.low), i128::from(self.high) - i128::from(self.low) + 1);
        self.wraps.then(|| (low + (i128::from(value) - low).rem_euclid(size)) as i64)
    }
}
