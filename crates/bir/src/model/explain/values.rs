//! Values and objects in a reader's words.

use rustc_hash::FxHashMap;

use crate::model::arithmetic::real;
use crate::model::machine::memory::thread;
use crate::model::machine::{Address, Machine};
use crate::model::types::{Number, Type, TypeId, Typedef};

const LEVELS: usize = 3;
const MAX_ELEMENTS: usize = 16;
/// In one value, so that wide and deep ones stay cheap.
const MAX_OBJECTS: usize = 200;

/// Names objects in the order in which they are first shown. It serves one path, on which no address is used twice.
#[derive(Default)]
pub struct Describer {
    names: FxHashMap<Address, String>,
    counts: FxHashMap<String, usize>,
    budget: usize,
    pub(super) objects_searched: usize,
}

impl Describer {
    /// The machine is in its first state. The copies of an active thread are numbered from 0, as their parameter is.
    pub fn of_run(machine: &Machine) -> Describer {
        let mut describer = Describer::default();
        let threads: Vec<(Address, String)> = machine.memory.threads().map(|(_, it)| (it, kind(machine, it))).collect();
        for copies in threads.chunk_by(|a, b| a.1 == b.1) {
            for (index, (thread, name)) in copies.iter().enumerate() {
                describer
                    .names
                    .insert(*thread, if copies.len() == 1 { name.clone() } else { format!("{name}[{index}]") });
            }
        }
        describer
    }

    pub fn name(&mut self, machine: &Machine, object: Address) -> String {
        let name = self.names.entry(object).or_insert_with(|| {
            let count = self.counts.entry(kind(machine, object)).or_default();
            *count += 1;
            format!("{}#{count}", kind(machine, object))
        });
        name.clone()
    }

    pub fn value(&mut self, machine: &Machine, ty: TypeId, word: u64) -> String {
        self.budget = MAX_OBJECTS;
        self.within(machine, ty, word, LEVELS)
    }

    /// An array or an extension's value. A record or a lock has only its name.
    pub fn in_full(&mut self, machine: &Machine, object: Address) -> String {
        self.value(machine, TypeId::NULL, object.into())
    }

    fn within(&mut self, machine: &Machine, ty: TypeId, word: u64, levels: usize) -> String {
        let code = machine.code;
        match code.types[ty] {
            Type::Boolean => (word != 0).to_string(),
            Type::Number(Number::Float) => format!("{:?}", real(Number::Float, word) as f32),
            Type::Number(Number::Double) => format!("{:?}", real(Number::Double, word)),
            Type::Number(_) | Type::Range(..) => (word as i64).to_string(),
            Type::Enum(index) => code.types.enums[index].elements[word as usize].clone(),
            Type::Extension(typedef, _) if !code.types.is_address(ty) => {
                show(machine, typedef, &[(word as i64).to_string()])
            }
            _ if word == 0 => "null".to_owned(),
            Type::Text => format!("{:?}", code.texts[word as usize - 1]),
            _ => self.object(machine, word as Address, levels),
        }
    }

    fn object(&mut self, machine: &Machine, object: Address, levels: usize) -> String {
        let (memory, ty) = (&machine.memory, &machine.code.types[machine.memory.type_of(object)]);
        if levels == 0 || self.budget == 0 || !matches!(ty, Type::Array(_) | Type::Extension(..) | Type::List) {
            return self.name(machine, object);
        }
        self.budget -= 1;
        let mut inner = |ty: TypeId, word: u64| self.within(machine, ty, word, levels - 1);
        if let &Type::Array(element) = ty {
            let elements = memory.run(object + machine.plan.first_element, memory.length(object));
            let mut shown: Vec<String> = elements.iter().take(MAX_ELEMENTS).map(|&word| inner(element, word)).collect();
            shown
                .extend((elements.len() > MAX_ELEMENTS).then(|| format!("and {} more", elements.len() - MAX_ELEMENTS)));
            return format!("[{}]", shown.join(", "));
        }
        let cells: Vec<String> =
            memory.cells(object).iter().map(|&[ty, word]| inner(TypeId(ty as u32), word)).collect();
        if let &Type::Extension(typedef, _) = ty {
            show(machine, typedef, &cells)
        } else {
            format!("[{}]", cells.join(", "))
        }
    }
}

fn show(Machine { code, .. }: &Machine, typedef: usize, cells: &[String]) -> String {
    let Typedef { extension, name, .. } = &code.types.typedefs[typedef];
    code.extensions[*extension].show(name, cells)
}

/// Its type, or a thread's declaration.
fn kind(Machine { memory, code, .. }: &Machine, object: Address) -> String {
    match memory.type_of(object) {
        TypeId::TID => code.functions[memory.get(object + thread::FUNCTION) as usize].name.clone(),
        ty => code.types.name(ty),
    }
}
