//! Low-level bodies.

use fixedbitset::FixedBitSet;

use super::*;
use crate::syntax::{Mode, Work};

type Labels<'a> = FxHashMap<&'a str, LocationId>;

impl<'a> Compiler<'a> {
    pub(super) fn low_level_body(&mut self, locations: &'a [syntax::Location], handlers: &'a [syntax::Handler]) {
        self.refuse_repeats(locations.iter().map(|location| &location.name));
        let first = self.code.locations.len() as LocationId;
        let labels: Labels = locations
            .iter()
            .map(|it| (it.name.text.as_str(), self.add_location(&it.name.text, it.steps[0].span, Vec::new())))
            .collect();
        for syntax::Handler { record, variable, covers, jump } in handlers {
            let ((ty, store), jump) = (self.catching(record, variable), self.jump(jump, &labels, record.span));
            let transition = self.add_transition(Guard::Always, vec![store], jump, record.span);
            for name in covers {
                let location = self.label(name, &labels);
                self.code.locations[location as usize].handlers.push((ty, transition));
            }
        }
        (first..).zip(locations).for_each(|(id, location)| self.location(id, location, &labels));
    }

    fn label(&mut self, name: &Name, labels: &Labels) -> LocationId {
        labels.get(name.text.as_str()).copied().unwrap_or_else(|| {
            self.unknown(name, format!("this body has no location `{name}`"), labels.keys().copied());
            self.code.locations.len() as LocationId - 1
        })
    }

    fn jump(&mut self, jump: &'a syntax::Jump, labels: &Labels, span: Span) -> Jump {
        match jump {
            syntax::Jump::Goto(name) => Jump::Goto(self.label(name, labels)),
            syntax::Jump::Return(value) => self.returning(value.as_ref(), span),
        }
    }

    fn location(&mut self, id: LocationId, location: &'a syntax::Location, labels: &Labels) {
        let kept = location.live.as_ref().map(|live| self.slots(live));
        let mut lowered = Vec::new();
        for step in &location.steps {
            let (guard, span) = (self.guard(step.guard.as_ref()), step.span);
            let (mut actions, invocation) = match &step.work {
                Work::Actions(actions) => {
                    (actions.iter().map(|it| Action { kind: self.action(it), span: it.span }).collect(), None)
                }
                Work::Invoke(syntax::Invocation { result, is_virtual, callee, arguments }) => {
                    let Some((invocation, ty)) = self.invocation(callee, *is_virtual, arguments, result.is_some())
                    else {
                        continue;
                    };
                    let place = result.as_ref().map(|result| (self.place(result), result.span));
                    (Vec::from_iter(place.map(|(place, span)| self.receiving(place, ty, span))), Some(invocation))
                }
            };
            let jump = match &step.jump {
                syntax::Jump::Return(None) if actions.last().is_some_and(|last| last.kind.leaves()) => {
                    Jump::Return(None)
                }
                jump => self.jump(jump, labels, span),
            };
            if matches!(jump, Jump::Goto(_)) {
                actions.extend(kept.clone().map(|kept| Action { kind: ActionKind::Keep(kept), span }));
            }
            let Some(mut invocation) = invocation else {
                lowered.push((guard, actions, jump, step));
                continue;
            };
            invocation.resume =
                self.add_location(&location.name.text, span, self.code.locations[id as usize].handlers.clone());
            let resume = self.add_transition(Guard::Always, actions, jump, span);
            self.code.locations[invocation.resume as usize].transitions = resume..resume + 1;
            lowered.push((guard, Vec::new(), Jump::Invoke(invocation.into()), step));
        }
        let first = self.code.transitions.len() as u32;
        for (guard, actions, jump, step) in lowered {
            let index = self.add_transition(guard, actions, jump, step.span);
            let transition = &mut self.code.transitions[index as usize];
            (transition.is_invisible, transition.is_independent) =
                (step.mode == Mode::Invisible, step.mode == Mode::Independent);
        }
        self.code.locations[id as usize].transitions = first..self.code.transitions.len() as u32;
    }

    fn slots(&mut self, names: &[Name]) -> FixedBitSet {
        let mut slots = FixedBitSet::with_capacity(self.scope.locals.len());
        for name in names {
            match self.scope.locals.get(name.text.as_str()) {
                Some(&slot) => slots.grow_and_insert(slot as usize),
                None => _ = self.misnamed(name, "a local"),
            }
        }
        slots
    }
}
