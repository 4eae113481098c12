//! What the lowered code shows about itself: which slots matter where, and which transitions concern one thread only.

use bogorvm_options::Reduction;
use fixedbitset::FixedBitSet;

use crate::model::code::*;

/// A call of an extension takes about as much of the host's stack as this many operators.
const OPERATION_DEPTH: usize = 8;

pub fn depth(expression: &Expression) -> usize {
    let own = if matches!(expression, Expression::Operation(_)) { OPERATION_DEPTH } else { 1 };
    own + expression.operands().into_iter().map(depth).max().unwrap_or(0)
}

impl Action {
    /// The first is the place of an assignment.
    fn expressions(&self) -> Vec<&Expression> {
        use ActionKind::*;
        match &self.kind {
            Assign(place, value) => vec![place, value],
            Evaluate(one) | Assert(one) | Assume(one) | Throw(one) | Lock(_, one) => vec![one],
            Exit | Keep(_) => Vec::new(),
        }
    }
}

impl Transition {
    fn guard_expression(&self) -> Option<&Expression> {
        if let Guard::When(condition, _) = &self.guard { Some(condition) } else { None }
    }

    fn jump_expressions(&self) -> &[Expression] {
        match &self.jump {
            Jump::Goto(_) => &[],
            Jump::Return(value) => value.as_slice(),
            Jump::Invoke(invocation) => &invocation.arguments,
        }
    }

    fn contains(&self, is_wanted: impl Fn(&Expression) -> bool) -> bool {
        let (actions, mut found) = (self.actions.iter().flat_map(Action::expressions), false);
        for expression in actions.chain(self.guard_expression()).chain(self.jump_expressions()) {
            expression.walk(&mut |part| found |= is_wanted(part));
        }
        found
    }
}

/// A slot is live at a location if some path from there reads it before it writes it.
pub fn find_live_slots(code: &mut Code) {
    let mut live: Vec<FixedBitSet> = code
        .locations
        .iter()
        .map(|location| FixedBitSet::with_capacity(code.functions[location.function].locals.len()))
        .collect();
    let mut sources = vec![Vec::new(); code.locations.len()];
    for (id, location) in code.locations.iter().enumerate() {
        let handlers = location.handlers.iter().map(|&(_, handler)| &code.transitions[handler as usize]);
        for transition in code.transitions_of(location).iter().chain(handlers) {
            target(transition).into_iter().for_each(|target| sources[target].push(id));
        }
    }
    let mut waiting: Vec<usize> = (0..code.locations.len()).collect();
    while let Some(id) = waiting.pop() {
        let (location, mut slots) = (&code.locations[id], live[id].clone());
        // Whatever a handler needs is kept, even if it would be written before the throw.
        let handlers = location.handlers.iter().map(|&(_, handler)| &code.transitions[handler as usize]);
        for transition in code.transitions_of(location).iter().chain(handlers) {
            let after = target(transition)
                .map_or_else(|| FixedBitSet::with_capacity(slots.len()), |target| live[target].clone());
            slots.union_with(&live_before(transition, after));
        }
        if slots != live[id] {
            live[id] = slots;
            waiting.extend(&sources[id]);
        }
    }
    for (location, live) in code.locations.iter_mut().zip(live) {
        let locals = &code.functions[location.function].locals;
        let slots = live.ones().filter(|&slot| !locals[slot].is_transient).map(|slot| slot as u32);
        (location.live_addresses, location.live_values) =
            slots.partition(|&slot| code.types.is_address(locals[slot as usize].ty));
    }
    for Function { locations, .. } in &code.functions {
        let locations = &mut code.locations[locations.start as usize..locations.end as usize];
        let most = locations.iter().map(|location| location.live_values.len()).max().unwrap_or(0);
        locations.iter_mut().for_each(|location| location.padding = most - location.live_values.len());
    }
}

fn target(transition: &Transition) -> Option<usize> {
    match &transition.jump {
        Jump::Goto(target) => Some(*target as usize),
        Jump::Invoke(invocation) => Some(invocation.resume as usize),
        Jump::Return(_) => None,
    }
}

fn live_before(transition: &Transition, mut live: FixedBitSet) -> FixedBitSet {
    let read = |expression: &Expression, live: &mut FixedBitSet| {
        expression.walk(&mut |part| {
            live.extend(if let Expression::Local(slot) = part { Some(*slot as usize) } else { None })
        });
    };
    transition.jump_expressions().iter().for_each(|expression| read(expression, &mut live));
    for action in transition.actions.iter().rev() {
        if let ActionKind::Assign(Expression::Local(slot), value) = &action.kind {
            live.remove(*slot as usize);
            read(value, &mut live);
        } else if let ActionKind::Keep(kept) = &action.kind {
            live.intersect_with(kept);
        } else {
            action.expressions().into_iter().for_each(|expression| read(expression, &mut live));
        }
    }
    transition.guard_expression().into_iter().for_each(|condition| read(condition, &mut live));
    live
}

/// Finds the locations whose transitions may follow the thread's last one at once. `is_watched`: a predicate looks at
/// every state, so even what commutes with the other threads must not change what it sees.
pub fn mark_unobservable(code: &mut Code, reduction: Reduction, is_watched: bool) {
    let is_end_probe = |part: &Expression| matches!(part, Expression::Probe(Probe::ThreadTerminated, _));
    let mut ends_show = code.transitions.iter().any(|transition| transition.contains(is_end_probe));
    code.funs.iter().for_each(|fun| fun.body.walk(&mut |part| ends_show |= is_end_probe(part)));
    // A thread that ends leaves the waiting set, and so changes whom a `notify` can pick.
    let mut actions = code.transitions.iter().flat_map(|transition| &transition.actions);
    ends_show |= actions.any(|action| matches!(action.kind, ActionKind::Lock(LockAction::Wait, _)));
    // A return also takes the transition at which the caller waits, and that may return in turn.
    let resumes = code
        .transitions
        .iter()
        .filter_map(|it| if let Jump::Invoke(call) = &it.jump { Some(call.resume) } else { None });
    let mut resumes =
        resumes.map(|resume| &code.locations[resume as usize]).map(|at| (at, &code.transitions_of(at)[0]));
    let ends_visibly = |at: &Location, it: &Transition| {
        ends_show && code.functions[at.function].is_thread && matches!(it.jump, Jump::Return(_))
    };
    let returns_are_local = resumes.all(|(at, resume)| is_local(resume) && !ends_visibly(at, resume));
    let is_unobservable = |at: &Location, transition: &Transition| {
        // What a return, a throw or the end of a thread leads to is no part of the transition, nor of its mark.
        let returns = matches!(transition.jump, Jump::Return(_)) && !code.functions[at.function].is_thread;
        let goes_further = ends_visibly(at, transition)
            || returns && !returns_are_local
            || transition.actions.iter().any(|it| it.kind.leaves());
        // Merging these would hide the state before them: one drops the path, and the others begin an atomic sequence.
        let hides_state = transition.actions.iter().any(|action| matches!(action.kind, ActionKind::Assume(_)))
            || transition.is_invisible
            || matches!(&transition.jump, Jump::Invoke(invocation) if invocation.is_atomic);
        let is_local = is_local(transition);
        let is_promised = transition.is_independent && (is_local || !is_watched);
        !hides_state
            && !goes_further
            && match reduction {
                Reduction::Full | Reduction::Basic => is_local || is_promised,
                Reduction::Static => is_promised,
                _ => false,
            }
    };
    let marks: Vec<bool> =
        code.locations.iter().map(|at| code.transitions_of(at).iter().all(|it| is_unobservable(at, it))).collect();
    code.locations.iter_mut().zip(marks).for_each(|(location, mark)| location.is_unobservable = mark);
}

/// Whether it touches only its own frame, and objects that it makes.
fn is_local(transition: &Transition) -> bool {
    use Expression::*;
    let is_shared = |part: &Expression| match part {
        Global(_) | Field(..) | Element(_) | Probe(..) | Call(..) | Operation(_) | Start(..) => true,
        // An object's type and length never change.
        Length(_) | Cast(..) | Test(..) | New(_) | NewArray(..) => false,
        Constant(_) | Local(_) | Bound(_) | Received => false,
        Not(_) | Binary(..) | Conditional(_) | Convert(..) | Confine(..) | Let(..) => false,
    };
    let is_plain = |action: &Action| {
        matches!(
            action.kind,
            ActionKind::Assign(..) | ActionKind::Assert(_) | ActionKind::Assume(_) | ActionKind::Keep(_)
        )
    };
    transition.actions.iter().all(is_plain) && !transition.contains(is_shared)
}
