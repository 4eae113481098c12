//! Randomness that the program does not seed. One series of numbers for each thread is explored.
//!
//! A thread counts its draws, so that no two generators or UUIDs come out the same.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{LIBRARY, delegate};
use crate::state::{Kind, Resume};
use crate::vm::{Assumption, Native, Vm};

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Native> {
    Some(match (class, name, descriptor) {
        (LIBRARY, "draw", _) => |vm, _| Ok(draw(vm)),
        ("java/util/Random" | "java/util/SplittableRandom", "<init>", "()V") => |vm, it| {
            // This subclass ignores the seed, and the JDK makes its one instance for its own purposes.
            let is_unused = vm.state.heap.class(it.object(0)).name == "java/util/concurrent/ThreadLocalRandom";
            let seed = if is_unused { 0 } else { draw(vm) };
            delegate(vm, it.method.class.name, "<init>", "(J)V", &[it.word(0), seed])
        },
        // This seeds a class's source of seeds, which says nothing of whether the program will use it.
        ("jdk/internal/util/random/RandomSupport", "initialSeed", _) => |vm, _| {
            let class = vm.stack.top().code.method.class;
            vm.assumed.insert_if(!class.name.starts_with("java/util/"), Assumption::RandomSeeds);
            Ok(class.key)
        },
        ("java/util/concurrent/ThreadLocalRandom", "current", _) => |vm, it| {
            vm.assumed.insert(Assumption::RandomSeeds);
            vm.call_original(it)
        },
        // The JDK shares one generator for each of these, which would make every draw a scheduling point.
        ("java/lang/Math" | "java/lang/StrictMath", "random", _) => {
            |vm, _| Ok(((draw(vm) >> 11) as f64 / (1u64 << 53) as f64).to_bits())
        }
        ("java/util/UUID", "randomUUID", _) => |vm, _| Err(vm.call_stub("Entropy", "uuid", Resume::After, &[])),
        ("java/util/Collections", "shuffle", "(Ljava/util/List;)V") => {
            |vm, it| Err(vm.call_stub("Entropy", "shuffle", Resume::After, &[it.word(0)]))
        }
        // The seed of the order in which `Set.of` and `Map.of` iterate, which a JVM draws when it starts.
        ("jdk/internal/misc/CDS", "getRandomSeedForDumping", _) => |_, _| Ok(0x5EED),
        ("java/util/ImmutableCollections$Set12", "iterator" | "toArray" | "forEach", _)
        | ("java/util/ImmutableCollections$SetN$SetNIterator", "<init>", _)
        | ("java/util/ImmutableCollections$MapN$MapNIterator", "<init>", _) => |vm, it| {
            vm.assumed.insert_if(vm.has_booted, Assumption::SaltedOrder);
            vm.call_original(it)
        },
        _ => return None,
    })
}

/// Passes no gate, as only the thread itself uses its count.
fn draw(vm: &mut Vm) -> u64 {
    vm.assumed.insert(Assumption::RandomSeeds);
    let (thread, number) = (vm.thread().object, vm.thread().number);
    let draws = vm.known.thread.field("$draws").expect("the patch of Thread adds this field").offset;
    let count = vm.state.heap.load(thread, draws);
    vm.state.heap.store(thread, draws, count + 1, Kind::Number);
    xxh3_64_with_seed(&count.to_le_bytes(), u64::from(number))
}
