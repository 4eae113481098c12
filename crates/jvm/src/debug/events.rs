//! Event requests, and which of them something that happens answers.

use bogorvm_frontend::classfile::descriptor::{self, Type};
use bogorvm_frontend::classfile::flag;
use bogorvm_frontend::program::code::{Op, Place};
use bogorvm_frontend::program::{Class, Method};
use wildmatch::WildMatch;

use super::jdwp::event_kind::*;
use super::jdwp::{self, mod_kind, step_depth, step_size, suspend_policy};
use super::session::{Session, frames};
use super::wire::{Answer, Input, Output, Refusal};
use crate::state::Ref;
use crate::vm::Vm;

/// All classes are there from the start, and the VM ends after its debugger.
const NEVER: [u8; 3] = [CLASS_PREPARE, CLASS_UNLOAD, VM_DEATH];
const UNSUPPORTED: [u8; 6] = [
    FIELD_ACCESS,
    FIELD_MODIFICATION,
    MONITOR_CONTENDED_ENTER,
    MONITOR_CONTENDED_ENTERED,
    MONITOR_WAIT,
    MONITOR_WAITED,
];

#[derive(Clone, Copy)]
pub enum Happening {
    Start,
    /// Its start or its death.
    Thread(u8, u64),
    Arrival(Arrival),
    Throw(Ref),
    /// An exception that nothing catches, and whether only the sandbox has it.
    Violation(Ref, bool),
    /// Resuming at the violation moves nothing, and a step there ends where it began.
    Standstill,
}

/// The current thread has come to an operation.
#[derive(Clone, Copy)]
pub struct Arrival {
    /// Most instructions have no operation of their own. This is the first that it has passed to get here.
    from: u16,
    is_entry: bool,
    /// What it is about to return, if it is.
    result: Option<(Type, u64)>,
}

pub struct Request {
    id: i32,
    kind: u8,
    policy: u8,
    filters: Vec<Filter>,
}

enum Filter {
    Count(i32),
    Thread(u64),
    Class(&'static Class),
    /// With whether the class has to match, or must not.
    Pattern(WildMatch, bool),
    Location(&'static Method, u16),
    Exception {
        class: Option<&'static Class>,
        caught: bool,
        uncaught: bool,
    },
    Instance(u64),
    Step(Stepping),
}

struct Stepping {
    thread: u64,
    by_line: bool,
    /// Into, over or out.
    direction: i32,
    /// The frame in which it is to end or above, and the line that it has to leave.
    depth: usize,
    line: Option<(u64, u16)>,
}

/// What filters look at.
struct Context {
    thread: u64,
    depth: usize,
    place: Option<Place>,
    receiver: Option<Ref>,
    /// The first instruction that has been passed.
    from: u16,
    exception: Option<&'static Class>,
    catch: Option<Place>,
    is_standstill: bool,
}

fn line_of(place: Place) -> (u64, u16) {
    (place.code.key, place.origin().line)
}

impl Session {
    pub(super) fn event_request(&mut self, vm: &mut Vm, command: u8, input: &mut Input, output: &mut Output) -> Answer {
        use jdwp::event_request::*;
        match command {
            SET => {
                let (kind, policy) = (input.byte()?, input.byte()?);
                if ![
                    SINGLE_STEP,
                    BREAKPOINT,
                    EXCEPTION,
                    THREAD_START,
                    THREAD_DEATH,
                    METHOD_ENTRY,
                    METHOD_EXIT,
                    METHOD_EXIT_WITH_RETURN_VALUE,
                ]
                .contains(&kind)
                    && !NEVER.contains(&kind)
                {
                    return Err(if UNSUPPORTED.contains(&kind) {
                        Refusal::NotImplemented
                    } else {
                        Refusal::InvalidEventType
                    });
                }
                let filters: Vec<Filter> = input.list(|input| self.filter(vm, input))?.into_iter().flatten().collect();
                let is_placed = |it: &Filter| {
                    matches!((kind, it), (SINGLE_STEP, Filter::Step(_)) | (BREAKPOINT, Filter::Location(..)))
                };
                if policy > suspend_policy::ALL
                    || matches!(kind, SINGLE_STEP | BREAKPOINT) && !filters.iter().any(is_placed)
                {
                    return Err(Refusal::IllegalArgument);
                }
                self.last_request += 1;
                self.requests.push(Request { id: self.last_request, kind, policy, filters });
                output.int(self.last_request);
            }
            CLEAR => {
                let cleared = (input.byte()?, input.int()?);
                self.requests.retain(|request| (request.kind, request.id) != cleared);
            }
            CLEAR_ALL_BREAKPOINTS => self.requests.retain(|request| request.kind != BREAKPOINT),
            _ => return Err(Refusal::NotImplemented),
        }
        Ok(())
    }

    /// None for one that concerns only events which never come.
    fn filter(&mut self, vm: &Vm, input: &mut Input) -> Answer<Option<Filter>> {
        Ok(Some(match input.byte()? {
            mod_kind::COUNT => Filter::Count(input.int()?),
            mod_kind::THREAD_ONLY => Filter::Thread(input.id()?),
            mod_kind::CLASS_ONLY => Filter::Class(self.class(vm, input.id()?)?),
            kind @ (mod_kind::CLASS_MATCH | mod_kind::CLASS_EXCLUDE) => {
                Filter::Pattern(WildMatch::new(&input.text()?), kind == mod_kind::CLASS_MATCH)
            }
            mod_kind::LOCATION_ONLY => {
                let (_, _, method) = (input.byte()?, input.id()?, self.method(vm, input.id()?)?);
                Filter::Location(method, input.id()?.try_into().map_err(|_| Refusal::IllegalArgument)?)
            }
            mod_kind::EXCEPTION_ONLY => {
                let class = Some(input.id()?).filter(|&id| id != 0).map(|id| self.class(vm, id)).transpose()?;
                Filter::Exception { class, caught: input.byte()? != 0, uncaught: input.byte()? != 0 }
            }
            mod_kind::STEP => {
                let thread = input.id()?;
                let live = vm.state().threads.find(self.object(vm, thread)?.0).ok_or(Refusal::InvalidThread)?;
                let top = frames(vm, live).first().map(|&(depth, frame)| (depth, line_of(frame.place())));
                let (depth, line) = (top.map_or(usize::MAX, |top| top.0), top.map(|top| top.1));
                let (by_line, direction) = (input.int()? != step_size::MIN, input.int()?);
                Filter::Step(Stepping { thread, by_line, direction, depth, line })
            }
            mod_kind::INSTANCE_ONLY => Filter::Instance(input.id()?),
            mod_kind::SOURCE_NAME_MATCH => return input.text().map(|_| None),
            _ => return Err(Refusal::IllegalArgument),
        }))
    }

    /// The starts and deaths that the debugger has not heard of.
    pub(super) fn thread_changes(&mut self, vm: &mut Vm) -> Vec<Happening> {
        let (state, handles) = vm.state_and_handles();
        let live: Vec<u64> = state.threads.live().map(|(_, thread)| handles.of(thread.object).into()).collect();
        let ended = self.threads.keys().filter(|it| !live.contains(it)).map(|&it| Happening::Thread(THREAD_DEATH, it));
        ended
            .chain(
                live.iter().filter(|it| !self.threads.contains_key(it)).map(|&it| Happening::Thread(THREAD_START, it)),
            )
            .collect()
    }

    /// None if the thread only tries its last operation again, or is in the checker's own code.
    pub(super) fn arrive(&mut self, vm: &mut Vm) -> Option<Arrival> {
        let (thread, frames) = (vm.handles.of(vm.thread().object), &vm.state().threads.stack(vm.current).frames);
        let (trail, depth, place) =
            (self.trails.entry(thread.into()).or_default(), frames.len() - 1, frames.last()?.place());
        let last = trail.get(depth).copied().filter(|last| last.code.key == place.code.key);
        trail.truncate(depth);
        trail.extend(frames[trail.len()..].iter().map(|frame| frame.place()));
        let loops = { place.code.ops[place.pc as usize] }.target().is_some_and(|target| *target == place.pc);
        if place.class().hidden || last.is_some_and(|last| last.pc == place.pc) && !loops {
            return None;
        }
        let (start, here, base) = (self.line_start(place), place.origin().offset, frames[depth].base as usize);
        // The instructions up to the operation before it are that one's, whether it has run or was jumped over.
        let before = place
            .pc
            .checked_sub(1)
            .map(|pc| Place { pc, ..place }.origin().offset)
            .filter(|it| (start..=here).contains(it));
        let value = Type::of(descriptor::result(place.code.method.def.descriptor));
        let result = match place.code.ops[place.pc as usize] {
            Op::Return { from } | Op::ReturnRef { from } => {
                Some((value, vm.state().threads.stack(vm.current).slots[base + usize::from(from)]))
            }
            Op::ReturnVoid => Some((value, 0)),
            _ => None,
        };
        Some(Arrival {
            from: before.map_or(start, |it| it.saturating_add(1)),
            is_entry: last.is_none() && place.pc == 0,
            result,
        })
    }

    /// The packet to send, if any. It suspends what that says it does.
    pub(super) fn events(&mut self, vm: &mut Vm, happening: Happening) -> Option<Output> {
        let (facts, kinds) = self.facts(vm, happening);
        let mut answered: Vec<(u8, i32, u8, Option<u16>)> = Vec::new();
        for request in self.requests.iter_mut().filter(|request| kinds.contains(&request.kind)) {
            // A count goes down only if the filters before it pass.
            if request.filters.iter_mut().all(|filter| filter.passes(vm, &facts)) {
                let offset = request
                    .filters
                    .iter()
                    .find_map(|it| if let Filter::Location(_, offset) = it { Some(*offset) } else { None });
                answered.push((request.kind, request.id, request.policy, offset));
            }
        }
        // Request 0 is for events that nobody has asked for.
        let unasked = match happening {
            Happening::Start => Some(VM_START),
            Happening::Violation(..)
                if facts.place.is_some() && answered.iter().all(|it| it.2 == suspend_policy::NONE) =>
            {
                Some(EXCEPTION)
            }
            _ => None,
        };
        answered.extend(unasked.map(|kind| (kind, 0, suspend_policy::ALL, None)));
        let policy = answered.iter().map(|it| it.2).max()?;
        let is_suspended = |thread: u64| {
            policy == suspend_policy::ALL || policy == suspend_policy::EVENT_THREAD && thread == facts.thread
        };
        self.threads.iter_mut().for_each(|(&thread, count)| *count += u32::from(is_suspended(thread)));
        let mut output = Output::default();
        output.byte(policy).list(answered, |output, (kind, request, _, offset)| {
            output.byte(kind).int(request).id(facts.thread);
            facts
                .place
                .iter()
                .for_each(|place| _ = output.location(place.code.method, offset.unwrap_or(place.origin().offset)));
            if let (METHOD_EXIT_WITH_RETURN_VALUE, Happening::Arrival(Arrival { result: Some(result), .. })) =
                (kind, happening)
            {
                self.write_value(vm, result, false, output);
            } else if let (EXCEPTION, Happening::Throw(exception) | Happening::Violation(exception, _)) =
                (kind, happening)
            {
                self.write_value(
                    vm,
                    (Type::Reference, exception.word()),
                    matches!(happening, Happening::Violation(_, true)),
                    output,
                );
                match facts.catch {
                    Some(catch) => output.place(catch),
                    None => output.byte(0).id(0u64).id(0u64).id(0u64),
                };
            }
        });
        Some(output)
    }

    /// With the kinds of event that it can be.
    fn facts(&mut self, vm: &mut Vm, happening: Happening) -> (Context, &'static [u8]) {
        let (stepper, is_standstill) = (
            self.requests.iter().flat_map(|it| &it.filters).find_map(Filter::stepper),
            matches!(happening, Happening::Standstill),
        );
        let stepper =
            stepper.filter(|_| is_standstill).and_then(|it| vm.state().threads.find(self.object(vm, it).ok()?.0));
        let id = stepper.unwrap_or(vm.current);
        let (thread, stack) = (vm.handles.of(vm.state().threads[id].object).into(), vm.state().threads.stack(id));
        let top = stack.frames.iter().enumerate().rfind(|(_, frame)| !frame.place().class().hidden);
        let receiver = top
            .filter(|(_, it)| !it.code.method.def.has(flag::STATIC))
            .and_then(|(_, it)| stack.local(it, 0, Type::Reference));
        let (depth, place) = (top.map_or(0, |top| top.0), top.map(|top| top.1.place()));
        let mut facts = Context {
            thread,
            depth,
            place,
            receiver: receiver.map(Ref::of),
            from: 0,
            exception: None,
            catch: None,
            is_standstill,
        };
        let kinds: &[u8] = match happening {
            Happening::Start | Happening::Thread(..) => {
                let (kind, thread) =
                    if let Happening::Thread(kind, thread) = happening { (kind, thread) } else { (VM_START, thread) };
                (facts.thread, facts.place) = (thread, None);
                _ = if kind == THREAD_DEATH { self.threads.remove(&thread) } else { self.threads.insert(thread, 0) };
                if kind == THREAD_DEATH {
                    &[THREAD_DEATH]
                } else if kind == THREAD_START {
                    &[THREAD_START]
                } else {
                    &[]
                }
            }
            _ if place.is_none() => &[],
            Happening::Arrival(Arrival { from, is_entry, result }) => {
                facts.from = from;
                let kinds = &[METHOD_ENTRY, SINGLE_STEP, BREAKPOINT, METHOD_EXIT, METHOD_EXIT_WITH_RETURN_VALUE];
                &kinds[usize::from(!is_entry)..if result.is_some() { 5 } else { 3 }]
            }
            Happening::Throw(exception) | Happening::Violation(exception, _) => {
                let class =
                    self.world(vm, matches!(happening, Happening::Violation(_, true))).state().heap.class(exception);
                let catch = stack.frames.iter().rev().find_map(|frame| {
                    frame
                        .code
                        .catches_at(frame.pc)
                        .find(|it| class.extends(it.class.name))
                        .map(|it| Place { code: frame.code, pc: it.target })
                });
                let is_caught = |catch: &Place| !catch.class().hidden && matches!(happening, Happening::Throw(_));
                (facts.exception, facts.catch) = (Some(class), catch.filter(is_caught));
                &[EXCEPTION]
            }
            Happening::Standstill => &[SINGLE_STEP],
        };
        (facts, kinds)
    }
}

impl Filter {
    fn stepper(&self) -> Option<u64> {
        if let Filter::Step(stepping) = self { Some(stepping.thread) } else { None }
    }

    fn passes(&mut self, vm: &Vm, facts: &Context) -> bool {
        let class = facts.place.map(Place::class);
        match self {
            Filter::Count(left) => std::mem::replace(left, left.saturating_sub(1)) == 1,
            Filter::Thread(thread) => *thread == facts.thread,
            Filter::Class(wanted) => class.is_none_or(|class| class.is_subtype_of(wanted)),
            Filter::Pattern(pattern, has_to_match) => {
                facts.is_standstill || class.is_none_or(|class| pattern.matches(&class.java_name()) == *has_to_match)
            }
            Filter::Location(method, offset) => facts.place.is_some_and(|place| {
                std::ptr::eq(*method, place.code.method) && (facts.from..=place.origin().offset).contains(offset)
            }),
            Filter::Exception { class, caught, uncaught } => {
                *(if facts.catch.is_some() { caught } else { uncaught })
                    && class.zip(facts.exception).is_none_or(|(wanted, thrown)| thrown.is_subtype_of(wanted))
            }
            Filter::Instance(id) => {
                facts.receiver.is_some()
                    && facts.receiver == u32::try_from(*id).ok().and_then(|it| vm.handles.object(it))
            }
            Filter::Step(stepping) => stepping.thread == facts.thread && (facts.is_standstill || stepping.ends(facts)),
        }
    }
}

impl Stepping {
    /// A later filter may still pass over the place, as one in the JDK. Then the step goes on from there.
    fn ends(&mut self, &Context { depth, place, .. }: &Context) -> bool {
        let line = place.map(line_of);
        if depth < self.depth {
            (self.depth, self.line) = (depth, line);
            return true;
        }
        match self.direction {
            step_depth::OUT => false,
            direction if depth > self.depth => direction == step_depth::INTO,
            _ => std::mem::replace(&mut self.line, line) != line || !self.by_line,
        }
    }
}
