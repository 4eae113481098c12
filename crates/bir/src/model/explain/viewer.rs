//! A model's states, as the page shows them. An object's number is its address, and that of the globals is 0.

use std::collections::VecDeque;
use std::sync::Arc;

use bogorvm_report::timeline::{self, CodeLocation, FrameView, ObjectView, StateView, ThreadView, Timeline, Variable};
use rustc_hash::FxHashMap;

use super::changes::Paths;
use super::{Describer, frame_at};
use crate::model::code;
use crate::model::machine::memory::{FIRST_GLOBAL, LOCK, frame, thread};
use crate::model::machine::{Address, Machine};
use crate::model::types::{Type, TypeId};
use crate::syntax::Span;

const GLOBALS: u32 = 0;

#[derive(Default)]
pub struct Viewer {
    pub timeline: Timeline,
    positions: FxHashMap<(usize, u32), usize>,
    /// So that state views share the objects that have not changed.
    views: FxHashMap<u32, Arc<ObjectView>>,
}

impl Viewer {
    pub fn place(&mut self, machine: &Machine, function: usize, span: Span) -> usize {
        *self.positions.entry((function, machine.code.source.line_of(span))).or_insert_with(|| {
            self.timeline.places.push(CodeLocation { frame: frame_at(machine.code, function, span), bir: None });
            self.timeline.places.len() - 1
        })
    }

    /// `running` is a thread in the middle of a transition, and where that is.
    pub fn view_state(&mut self, machine: &mut Machine, describer: &mut Describer, running: Option<Span>) -> StateView {
        let mut state_view = StateView { roots: vec![GLOBALS], ..StateView::default() };
        self.timeline.names.entry(GLOBALS).or_insert_with(|| machine.code.name.clone());
        for (_, thread) in machine.memory.threads().collect::<Vec<_>>() {
            let running = running.filter(|_| thread == machine.thread);
            state_view.threads.insert(thread, self.thread(machine, describer, thread, running));
        }
        let machine = &*machine;
        let locals = state_view.threads.values().flat_map(|thread| &thread.frames).flat_map(|frame| &frame.locals);
        let mut waiting: VecDeque<u32> = [GLOBALS].into_iter().chain(locals.filter_map(|local| local.object)).collect();
        while let Some(object) = waiting.pop_front().filter(|_| state_view.objects.len() < timeline::MAX_OBJECTS) {
            state_view.objects.entry(object).or_insert_with(|| {
                let view = contents(machine, describer, object);
                waiting.extend(view.fields.iter().filter_map(|field| field.object));
                if self.views.get(&object).is_none_or(|known| **known != view) {
                    self.views.insert(object, view.into());
                }
                self.views[&object].clone()
            });
        }
        let wanted: Vec<Address> = state_view.threads.values().filter_map(|thread| thread.on).collect();
        let mut locks: Vec<Address> = state_view
            .objects
            .keys()
            .copied()
            .filter(|&it| it != GLOBALS && owner(machine, it) != 0)
            .chain(wanted)
            .collect();
        locks.sort_unstable();
        locks.dedup();
        for lock in locks {
            self.timeline
                .names
                .entry(lock)
                .or_insert_with(|| Paths::new(machine, describer).name(machine, describer, lock));
            state_view.threads.entry(owner(machine, lock)).and_modify(|thread| thread.holds.push(lock));
        }
        state_view
    }

    fn thread(
        &mut self,
        machine: &mut Machine,
        describer: &mut Describer,
        thread: Address,
        running: Option<Span>,
    ) -> ThreadView {
        self.timeline.names.entry(thread).or_insert_with(|| describer.name(machine, thread));
        let obstacle = if running.is_none() { machine.obstacle(thread) } else { None };
        let (is_blocked, on) = (obstacle.is_some(), obstacle.filter(|&lock| lock != 0));
        let awaits_notice = on.is_some_and(|lock| machine.is_notified(thread, lock) == Some(false));
        let Machine { memory, code, .. } = &*machine;
        let view = |(depth, at): (usize, Address)| {
            let location = &code.locations[memory.location(at) as usize];
            let place = self.place(machine, location.function, running.filter(|_| depth == 0).unwrap_or(location.span));
            FrameView {
                place,
                locals: variables(
                    machine,
                    describer,
                    at + frame::FIRST_LOCAL,
                    &code.functions[location.function].locals,
                ),
            }
        };
        ThreadView {
            state: match on {
                _ if !is_blocked => "can run",
                Some(_) if awaits_notice => "waits to be notified on",
                Some(_) => "waits for",
                None => "waits for a guard to hold",
            },
            on,
            blocker: on
                .map(|lock| owner(machine, lock))
                .filter(|&it| !awaits_notice && it != 0 && memory.get(it + thread::FRAME) != 0),
            holds: Vec::new(),
            frames: memory.frames(thread).take(timeline::MAX_FRAMES).enumerate().map(view).collect(),
        }
    }
}

/// 0 if it is free, or has no lock.
fn owner(Machine { memory, code, .. }: &Machine, object: Address) -> Address {
    let has_lock = matches!(code.types[memory.type_of(object)], Type::Lock | Type::Record(_) | Type::Array(_));
    if has_lock { memory.address(object + LOCK) } else { 0 }
}

fn variables(machine: &Machine, describer: &mut Describer, first: Address, all: &[code::Variable]) -> Vec<Variable> {
    let named = (first..).zip(all).filter(|(_, it)| !it.name.is_empty());
    named.map(|(at, it)| variable(machine, describer, it.name.clone(), it.ty, machine.memory.get(at))).collect()
}

fn variable(machine: &Machine, describer: &mut Describer, name: String, ty: TypeId, word: u64) -> Variable {
    let object = Some(word as Address).filter(|&object| machine.code.types.is_address(ty) && object != 0);
    Variable { name, value: describer.value(machine, ty, word), object }
}

fn contents(machine: &Machine, describer: &mut Describer, object: Address) -> ObjectView {
    let Machine { memory, code, plan, .. } = machine;
    if object == GLOBALS {
        return ObjectView { fields: variables(machine, describer, FIRST_GLOBAL, &code.globals), more: 0 };
    }
    let ty = memory.type_of(object);
    let elements: Vec<(TypeId, u64)> = match code.types[ty] {
        Type::Array(element) => memory
            .run(object + plan.first_element, memory.length(object))
            .iter()
            .take(timeline::MAX_ELEMENTS)
            .map(|&word| (element, word))
            .collect(),
        Type::Extension(..) | Type::List => memory
            .cells(object)
            .iter()
            .take(timeline::MAX_ELEMENTS)
            .map(|&[ty, word]| (TypeId(ty as u32), word))
            .collect(),
        _ => Vec::new(),
    };
    let more = memory.length(object) as usize - elements.len();
    let fields =
        code.types.fields(ty).iter().map(|field| (field.name.clone(), (field.ty, memory.get(object + field.offset))));
    let parts = fields.chain((0..).map(|index| format!("[{index}]")).zip(elements));
    ObjectView { fields: parts.map(|(name, (ty, word))| variable(machine, describer, name, ty, word)).collect(), more }
}
