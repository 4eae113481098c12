//! Finds the sets of states from which the program can only go round in circles, with no table to go by.
//!
//! Such a set is a strongly connected component that no step which has to be taken leaves. Its state with the least
//! fingerprint stands for it. So a walk from a state can give up at the first way out, or at the first smaller
//! fingerprint, which on average comes within a few steps. The answer depends on nothing but the state.

use rustc_hash::FxHashMap;

use super::Portable;
use crate::limit::Limit;
use crate::schedule::{End, Move, Prospect};
use crate::search::Bounds;
use crate::search::siblings::{Family, Siblings, add_choices};
use crate::state::Fingerprint;

const STEPS_BETWEEN_CHECKS: u64 = 1 << 10;

pub enum Idleness {
    /// Time passes by these moves, if the state stands for such a set.
    Waits(Vec<Move>),
    /// Only daemons move from here on, even as time passes.
    Stalls,
}

#[derive(Clone, Copy, PartialEq)]
enum Question {
    /// Whether the ordinary steps go round in circles.
    Waits,
    /// Whether they still do along with the idle moves, and all are daemons'.
    Stalls,
}

#[derive(Default)]
struct Circle {
    reads_clock: bool,
}

struct Node<M> {
    mark: M,
    first_move: usize,
    next: usize,
    family: Family,
    state: Fingerprint,
    /// Any idle moves have been added to its moves.
    is_asked: bool,
    /// Its place in the order of the walk, and the lowest place that it leads to.
    place: usize,
    lowest: usize,
}

/// For the present state, whose fingerprint is `state`. The system is left in it.
pub fn idleness<S: Portable>(system: &mut S, state: Fingerprint, bounds: &Bounds) -> Result<Idleness, Limit> {
    if circle(system, state, bounds, Question::Stalls)?.is_some() {
        return Ok(Idleness::Stalls);
    }
    let mut moves = Vec::new();
    if let Some(circle) = circle(system, state, bounds, Question::Waits)? {
        system.idle_moves(circle.reads_clock, &mut moves);
    }
    Ok(Idleness::Waits(moves))
}

fn circle<S: Portable>(
    system: &mut S,
    first: Fingerprint,
    bounds: &Bounds,
    question: Question,
) -> Result<Option<Circle>, Limit> {
    let mark = system.mark();
    let (found, has_taught) = system.teaches(|system| walk(system, first, bounds, question));
    system.undo(&mark);
    // Steps that rest on a wrong assumption may have missed the way out.
    Ok(found?.filter(|_| !has_taught))
}

/// Tarjan's algorithm, which ends as soon as it has finished any component.
fn walk<S: Portable>(
    system: &mut S,
    first: Fingerprint,
    bounds: &Bounds,
    question: Question,
) -> Result<Option<Circle>, Limit> {
    let (mut places, mut path, mut moves) = (FxHashMap::default(), Vec::<Node<S::Mark>>::new(), Vec::new());
    let (mut siblings, mut found, mut arrived) = (Siblings::default(), Circle::default(), Some(first));
    for steps in 1u64.. {
        if let Some(state) = arrived.take() {
            let (first_move, place) = (moves.len(), places.len());
            if !system.awaits_idleness() || system.moves(&mut moves) != Prospect::Moves {
                break;
            } else if bounds.states.is_some_and(|limit| place as u64 > limit) {
                return Err(Limit::States);
            }
            places.insert(state, place);
            let (mark, family) = (system.mark(), siblings.begin_family());
            path.push(Node {
                mark,
                first_move,
                next: first_move,
                family,
                state,
                place,
                lowest: place,
                is_asked: false,
            });
        } else if steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
            bounds.is_spent().map_or(Ok(()), Err)?;
        }
        let node = path.last_mut().expect("the walk ends when its first state is left");
        if question == Question::Stalls && node.next == moves.len() && !std::mem::replace(&mut node.is_asked, true) {
            system.undo(&node.mark);
            if let Some(inner) = circle(system, node.state, bounds, Question::Waits)? {
                system.idle_moves(inner.reads_clock, &mut moves);
            }
        }
        let Some(&next) = moves.get(node.next) else {
            let left = path.pop().expect("it was just there");
            moves.truncate(left.first_move);
            siblings.end_family(left.family);
            match path.last_mut() {
                None => return Ok(Some(found)),
                Some(_) if left.lowest == left.place => break,
                Some(parent) => parent.lowest = parent.lowest.min(left.lowest),
            }
            continue;
        };
        node.next += 1;
        system.undo(&node.mark);
        let step = siblings.step(system, next);
        add_choices(&mut moves, next, step);
        // Only to learn: a race that is a violation is found when this state's turn comes.
        siblings.check(system, node.family, next);
        found.reads_clock |= step.read_clock;
        if question == Question::Stalls && step.is_foreground || !step.is_optional && step.end != End::State {
            break;
        } else if !step.is_optional {
            let state = system.fingerprint();
            match places.get(&state) {
                Some(&place) => node.lowest = node.lowest.min(place),
                None if state < first => break,
                None => arrived = Some(state),
            }
        }
    }
    Ok(None)
}
