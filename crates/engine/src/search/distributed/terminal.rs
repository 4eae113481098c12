//! Finds the sets of states from which the program can only loop, with no table to go by.
//!
//! Such a set is a *terminal* component: a strongly connected one that no step which has to be taken leaves. Its state with
//! the least fingerprint stands for it. So a walk from a state can give up at the first way out, or at the first smaller
//! fingerprint, which on average comes within a few steps. The answer depends on nothing but the state, so any worker
//! gives the same one. `search/idle.rs` says what the answer is for, and finds it during a depth-first search.

use super::Portable;
use crate::Fingerprint;
use crate::limit::Limit;
use crate::schedule::{Move, StepEnd};
use crate::search::Bounds;
use crate::search::components::{Components, Visit};
use crate::search::expand::{Expander, Expansion};

const STEPS_BETWEEN_CHECKS: u64 = 1 << 10;

pub enum Idleness {
    /// Time passes by these moves, if the state stands for such a set.
    Waits(Vec<Move>),
    /// Even as time passes, only daemons move from here on, or some thread waits for a lock for ever.
    Stalls,
}

#[derive(Clone, Copy, PartialEq)]
enum Question {
    /// Whether the ordinary steps loop.
    Waits,
    /// Whether they still do along with the idle moves, and either all are daemons' or a thread stays a suspect.
    Stalls,
}

#[derive(Default)]
struct Terminal {
    reads_clock: bool,
}

struct Node<M> {
    expansion: Expansion<M>,
    state: Fingerprint,
    /// Any idle moves have been added to its moves.
    is_asked: bool,
    visit: Visit,
}

/// For the present state, whose fingerprint is `state`. The system is left in it.
pub fn idleness<S: Portable>(system: &mut S, state: Fingerprint, bounds: &Bounds) -> Result<Idleness, Limit> {
    if terminal_component(system, state, bounds, Question::Stalls)?.is_some() {
        return Ok(Idleness::Stalls);
    }
    let mut moves = Vec::new();
    if let Some(terminal_component) = terminal_component(system, state, bounds, Question::Waits)? {
        system.idle_moves(terminal_component.reads_clock, &mut moves);
    }
    Ok(Idleness::Waits(moves))
}

fn terminal_component<S: Portable>(
    system: &mut S,
    first: Fingerprint,
    bounds: &Bounds,
    question: Question,
) -> Result<Option<Terminal>, Limit> {
    let mark = system.mark();
    let (found, has_learned) = system.learns_from(|system| walk(system, first, bounds, question));
    system.undo(&mark);
    // Steps that rest on a wrong assumption may have missed the way out.
    Ok(found?.filter(|_| !has_learned))
}

/// Ends as soon as it has finished any component. That is terminal, and is the first state's if that is its root.
fn walk<S: Portable>(
    system: &mut S,
    first: Fingerprint,
    bounds: &Bounds,
    question: Question,
) -> Result<Option<Terminal>, Limit> {
    let (mut components, mut path, mut expander) = (Components::default(), Vec::new(), Expander::default());
    let (mut found, mut arrived) = (Terminal::default(), Some(first));
    let (mut has_foreground, mut lock_suspects) = (false, u128::MAX);
    for steps in 1u64.. {
        if let Some(state) = arrived.take() {
            let Some(Ok(Some(expansion))) = system.awaits_idleness().then(|| expander.open(system)) else { break };
            if bounds.states.is_some_and(|limit| components.open_count() as u64 > limit) {
                return Err(Limit::States);
            }
            lock_suspects &= system.lock_suspects();
            path.push(Node { expansion, state, is_asked: false, visit: components.enter(state) });
        } else if steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
            bounds.is_spent().map_or(Ok(()), Err)?;
        }
        let node = path.last_mut().expect("the walk ends when its first state is left");
        if question == Question::Stalls
            && expander.remaining(&node.expansion).is_empty()
            && !std::mem::replace(&mut node.is_asked, true)
        {
            system.undo(&node.expansion.mark);
            if let Some(inner) = terminal_component(system, node.state, bounds, Question::Waits)? {
                system.idle_moves(inner.reads_clock, expander.more_moves());
            }
        }
        if expander.remaining(&node.expansion).is_empty() {
            let left = path.pop().expect("it was just there");
            expander.close(&left.expansion);
            match path.last_mut() {
                None if question == Question::Stalls && has_foreground && lock_suspects == 0 => break,
                None => return Ok(Some(found)),
                Some(_) if left.visit.is_root() => break,
                Some(parent) => parent.visit.absorb(left.visit),
            }
            continue;
        }
        // Only to learn: a violation is found when this state's turn comes.
        let (_, step, _) = expander.compare(system, &mut node.expansion);
        found.reads_clock |= step.read_clock;
        has_foreground |= step.is_foreground;
        if question == Question::Stalls && has_foreground && lock_suspects == 0
            || !step.is_optional && step.end != StepEnd::State
        {
            break;
        } else if !step.is_optional {
            let state = system.fingerprint();
            if state < first {
                break;
            }
            arrived = (!components.link(&mut node.visit, state)).then_some(state);
        }
    }
    Ok(None)
}
