//! A few words on what each event did.

use bogorvm_base::escape::shortened;
use bogorvm_engine::schedule::Cause;
use bogorvm_frontend::classfile::descriptor::Type;
use bogorvm_frontend::program::{HEADER_WORDS, Origin};

use super::names::literal;
use super::{Explainer, calls};
use crate::state::{Ref, width};
use crate::vm::{Effect, Event, Vm};

const MAX_EFFECTS_IN_LINE: usize = 6;
const MAX_PRINTED: usize = 40;
const CHANGES: &str = "changes ";
const ELLIPSIS: &str = "...";
pub(super) const STALE: &str = "(stale)";

impl Explainer {
    /// None if the event is not worth a line. Empty if it is worth one, but there is nothing to add to the source.
    pub(super) fn effect(&mut self, vm: &Vm, event: &Event) -> Option<String> {
        // What the JDK does to its own objects is folded into the object that the user called.
        let inside = event.via.filter(|&via| via != event.object);
        if is_thread_bookkeeping(vm, event) {
            return None;
        }
        if matches!(event.effect, Effect::IsReordered { .. } | Effect::FailsSpuriously) {
            return Some(self.reordering(vm, event));
        }
        if let Effect::Returned(call) = &event.effect {
            return Some(self.returned(vm, event, call));
        }
        let mut name = |object: Ref| self.names.short(vm, object);
        Some(match (&event.effect, inside) {
            (Effect::Starts, _) => format!("starts {}", name(event.object)),
            (Effect::Chooses(None), _) => format!("chooses {}", name(event.object)),
            (Effect::Chooses(Some((value, word))), _) => format!("chooses {}", number(*value, *word)),
            (Effect::Submits(task), _) => calls::submits(vm, *task),
            (Effect::Runs(task), _) => calls::runs(vm, *task),
            (Effect::Joins, _) => format!("joins {}", name(event.object)),
            (Effect::Interrupts, _) => format!("interrupts {}", name(event.object)),
            (Effect::Notifies | Effect::Unparks, _) => format!("wakes {}", name(event.object)),
            (Effect::IsInterrupted, _) => "is interrupted".to_owned(),
            (Effect::Wakes(Cause::Spurious), _) => "wakes for no reason".to_owned(),
            (Effect::Wakes(_), _) => bogorvm_report::TIME_IS_UP.to_owned(),
            (Effect::Initialises, _) => format!("initialises {}", vm.state().heap.class(event.object).simple_name()),
            (Effect::Throws, _) => format!("throws {}", vm.state().heap.class(event.object).simple_name()),
            (Effect::Prints(text), _) => format!("prints {}", quoted(text.trim_end())),
            (Effect::BeginsHistory, _) => return None,
            (Effect::Invokes(call), _) => format!("calls {}", shortened(call)),
            (Effect::Returns(result), _) if result == "void" => "returns".to_owned(),
            (Effect::Returns(result), _) if result.starts_with("throws ") => result.clone(),
            (Effect::Returns(result), _) => format!("returns {}", shortened(result)),
            (Effect::Isolates, _) => format!("suspends all but {}", name(event.object)),
            (Effect::Takes, None) => format!("takes {}", name(event.object)),
            (Effect::Retakes, None) => format!("takes {} back", name(event.object)),
            (Effect::Releases, None) => format!("releases {}", name(event.object)),
            (Effect::Counts(old, new), None) => format!("{}: {old} -> {new}", name(event.object)),
            (Effect::IsRefused, None) => format!("does not get {}", name(event.object)),
            (Effect::Waits, None) => format!("waits on {}", name(event.object)),
            (Effect::Waits, Some(_)) => "waits".to_owned(),
            (Effect::NotifiesNobody, None) => "wakes nobody".to_owned(),
            (Effect::Access { .. }, _) if is_visible_variable(vm, event) => return self.access(vm, event),
            (Effect::Fills, _) if event.via.is_none() => format!("changes {}", name(event.object)),
            (Effect::Access { new: Some(_), .. } | Effect::Fills, _) => event
                .via
                .filter(|&via| literal(vm, via).is_none())
                .map(|via| format!("{CHANGES}{}", name(via)))
                .unwrap_or_default(),
            _ => String::new(),
        })
    }

    pub(super) fn variable(&mut self, vm: &Vm, object: Ref, offset: u64) -> String {
        let heap = &vm.state().heap;
        match heap.class(object).field_at((offset / 8) as u32, heap.is_statics(object)) {
            Some(field) if heap.is_statics(object) => field.def.name.to_owned(),
            Some(field) if field.class.origin == Origin::Jdk && field.def.name == "value" => {
                self.names.short(vm, object)
            }
            Some(field) => self.names.field_of(vm, object, field.def.name),
            None => format!(
                "{}[{}]",
                self.names.short(vm, object),
                (offset - 8 * u64::from(HEADER_WORDS)) / u64::from(width(vm.element_type(object)))
            ),
        }
    }

    fn access(&mut self, vm: &Vm, event: &Event) -> Option<String> {
        let Effect::Access { offset, value, old, new } = event.effect else { return None };
        let variable = self.variable(vm, event.object, offset);
        let mut show = |word: u64, reference: Ref| match value {
            Type::Reference => self.names.value(vm, reference, &variable),
            primitive => number(primitive, word),
        };
        let old = show(old, event.references[0]);
        Some(match new {
            Some(new) => format!("{variable}: {old} -> {}", show(new, event.references[1])),
            None => format!("{variable} is {old}"),
        })
    }
}

/// The user's own fields and arrays, the value of an atomic that the user called, and what the user reaches through `Unsafe`.
pub(super) fn is_visible_variable(vm: &Vm, event: &Event) -> bool {
    let class = vm.state().heap.class(event.object);
    event.via.is_none_or(|via| !via.is_null() && vm.state().heap.class(via).name == "sun/misc/Unsafe")
        || class.is_own()
            && !class.is_language_library()
            && class.component().is_none()
            && class.parent.is_none_or(|parent| !parent.races_on_purpose)
        || event.via == Some(event.object) && class.name.starts_with("java/util/concurrent/atomic/Atomic")
}

fn is_thread_bookkeeping(vm: &Vm, event: &Event) -> bool {
    event.via.is_some_and(|via| vm.is_instance(via, vm.known.thread))
        && matches!(event.effect, Effect::Takes | Effect::Releases | Effect::Access { .. })
}

pub fn number(value: Type, word: u64) -> String {
    match value {
        Type::Boolean => (word != 0).to_string(),
        Type::Char => format!("{:?}", char::from_u32(word as u32).unwrap_or(char::REPLACEMENT_CHARACTER)),
        Type::Long => (word as i64).to_string(),
        Type::Float => format!("{:?}", f32::from_bits(word as u32)),
        Type::Double => format!("{:?}", f64::from_bits(word)),
        _ => (word as i32).to_string(),
    }
}

pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(MAX_PRINTED).collect();
    format!("{start:?}{}", if start.len() < text.len() { ELLIPSIS } else { "" })
}

/// Adds an effect to a line's, without repeating what they already say.
pub fn add(effects: &mut Vec<String>, effect: &str) {
    if let Some((before, _)) = effect.split_once(" -> ") {
        let read = before.replacen(": ", " is ", 1);
        effects.retain(|earlier| *earlier != read);
    }
    // A call or a task says more than that its object changes.
    let hands_over = |it: &str| it.starts_with("submits ") || it.starts_with("adds callback");
    effects.retain(|earlier| {
        earlier.strip_prefix(CHANGES).is_none_or(|object| !effect.starts_with(&format!("{object}.")))
    });
    if effect.starts_with(CHANGES) && effects.iter().any(|it| hands_over(it)) {
        return;
    }
    if !effect.is_empty() && effects.iter().all(|earlier| earlier != effect) {
        if effects.len() >= MAX_EFFECTS_IN_LINE {
            let stale = effects.drain(MAX_EFFECTS_IN_LINE - 2..).find(|it| it.ends_with(STALE));
            effects.push(ELLIPSIS.to_owned());
            effects.extend(stale);
        }
        effects.push(effect.to_owned());
    }
}
