//! Hashes of graphs that are walked whole: a thread's frames with its private objects, or all that one object reaches.

use super::{PRIVATE, SHARED, WORKER, append_object, hash};
use crate::state::{Frame, Heap, Ref, Resume, Stack, Thread, base};

const RECENT_ROOTS: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Walk {
    words: Vec<u64>,
    pub queue: Queue,
}

#[derive(Clone, Default)]
pub(super) struct Queue {
    /// The objects found so far, in order.
    pub found: Vec<Ref>,
    /// For each object, its place in `found`, if `found` confirms the place. So it is never cleared.
    places: Vec<u32>,
}

impl Queue {
    #[inline]
    pub fn begin(&mut self, heap: &Heap) {
        self.found.clear();
        let needed = base::index(Ref(heap.top())) + 1;
        if self.places.len() < needed {
            self.places = vec![0; 2 * needed];
        }
    }

    /// What stands for the object. If it is new to this walk, it joins the queue.
    #[inline]
    pub fn name(&mut self, object: Ref) -> u64 {
        let place = &mut self.places[base::index(object)];
        if self.found.get(*place as usize) != Some(&object) {
            *place = self.found.len() as u32;
            self.found.push(object);
        }
        PRIVATE | u64::from(*place)
    }
}

/// An anonymous worker's `Thread` and `Worker`. Null for any other thread, and for the second once it has left its pool.
#[inline]
fn own_objects(stack: &Stack, thread: &Thread) -> [Ref; 2] {
    if thread.group != Thread::WORKERS {
        return [Ref::NULL; 2];
    }
    let working = stack.frames.iter().position(|frame| frame.code.contract.is_in_table());
    let is_live = |&depth: &usize| stack.live(depth).has(1);
    let worker = working.filter(is_live).map(|depth| Ref::of(stack.slots[stack.frames[depth].base as usize + 1]));
    [thread.object, worker.unwrap_or(Ref::NULL)]
}

impl Walk {
    /// Sets the stack's digest and roots. An anonymous thread's `Thread` is left out, with the frames that hold only that.
    pub fn stack(&mut self, heap: &Heap, stack: &mut Stack, thread: &Thread) -> u128 {
        let own = own_objects(stack, thread);
        let has_task = thread.group != 0 && thread.group != Thread::WORKERS;
        let task = has_task.then(|| stack.frames.iter().position(|frame| frame.code.method.class.is_own())).flatten();
        let is_launcher = |frame: &Frame| {
            let method = frame.code.method;
            matches!(method.class.name, "bogorvm/runtime/Threads" | "java/lang/Thread")
                && method.def.name.starts_with("run")
        };
        // A handler of its uncaught exception is no task.
        let skipped = task.filter(|&task| stack.frames[..task].iter().all(is_launcher));
        let (Walk { words, queue }, mut roots) = (self, std::mem::take(&mut stack.roots));
        roots.clear();
        let mut name = |queue: &mut Queue, object: Ref| match object {
            Ref::NULL => 0,
            _ if object.is_permanent() => heap.permanent_name(object),
            _ if own.contains(&object) => WORKER,
            _ if object.0 < heap.base_end => {
                // Its name is all in the digest, so once is enough to make it reachable.
                if !roots.iter().rev().take(RECENT_ROOTS).any(|&root| root == object) {
                    roots.push(object);
                }
                object.word()
            }
            _ if !heap.has(object, Heap::SHARED) => queue.name(object),
            _ => {
                roots.push(object);
                SHARED
            }
        };
        queue.begin(heap);
        words.clear();
        words.push((stack.frames.len() as u64) << 32 | stack.held.len() as u64);
        for (depth, frame) in stack.frames.iter().enumerate().skip(skipped.unwrap_or(0)) {
            let position = u64::from(frame.pc) << 1 | u64::from(frame.resume == Resume::Again);
            words.push(frame.code.key.wrapping_add(position));
            let registers = &stack.slots[frame.base as usize..];
            stack.live(depth).for_each(|reg, is_ref| {
                words.push(if is_ref { name(queue, Ref::of(registers[reg])) } else { registers[reg] });
            });
        }
        for hold in &stack.held {
            words.extend([name(queue, hold.monitor), (hold.kind as u64) << 32 | u64::from(hold.count)]);
        }
        let mut next = 0;
        while let Some(&object) = queue.found.get(next) {
            append_object(words, heap, object, |child| name(queue, child));
            next += 1;
        }
        (stack.roots, stack.own) = (roots, own);
        *stack.digest.insert(hash(words))
    }

    pub fn graph(&mut self, heap: &Heap, root: Ref) -> u128 {
        let Walk { words, queue } = self;
        let name = |queue: &mut Queue, object: Ref| match object {
            Ref::NULL => 0,
            _ if object.is_permanent() => heap.permanent_name(object),
            _ => queue.name(object),
        };
        queue.begin(heap);
        words.clear();
        words.push(name(queue, root));
        let mut next = 0;
        while let Some(&object) = queue.found.get(next) {
            let header = words.len();
            append_object(words, heap, object, |child| name(queue, child));
            words[header + 1] = u64::from(heap.length(object));
            next += 1;
        }
        hash(words)
    }
}
