//! Randomness that the program does not seed. One series of numbers for each thread is explored.
//!
//! A thread counts its draws, so that no two generators or UUIDs come out the same.

use super::{LIBRARY, delegate};
use crate::vm::{Action, Assumption, Objects, Query};

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Query> {
    Some(match (class, name, descriptor) {
        // This seeds a class's source of seeds, which says nothing of whether the program will use it.
        ("jdk/internal/util/random/RandomSupport", "initialSeed", _) => |vm, _| {
            let class = vm.caller().class;
            if !class.name.starts_with("java/util/") {
                vm.assume(Assumption::RandomSeeds);
            }
            Ok(class.key)
        },
        ("java/util/concurrent/ThreadLocalRandom", "current", _) => |vm, it| {
            vm.assume(Assumption::RandomSeeds);
            vm.call_original(it)
        },
        ("java/util/UUID", "randomUUID", _) => |vm, _| Err(vm.call_stub("Entropy", "uuid", &[])),
        ("java/util/Collections", "shuffle", "(Ljava/util/List;)V") => {
            |vm, it| Err(vm.call_stub("Entropy", "shuffle", &[it.word(0)]))
        }
        // The seed of the order in which `Set.of` and `Map.of` iterate, which a JVM draws when it starts.
        ("jdk/internal/misc/CDS", "getRandomSeedForDumping", _) => |_, _| Ok(0x5EED),
        ("java/util/ImmutableCollections$Set12", "iterator" | "toArray" | "forEach", _)
        | ("java/util/ImmutableCollections$SetN$SetNIterator", "<init>", _)
        | ("java/util/ImmutableCollections$MapN$MapNIterator", "<init>", _) => |vm, it| {
            if vm.has_booted() {
                vm.assume(Assumption::SaltedOrder);
            }
            vm.call_original(it)
        },
        _ => return None,
    })
}

pub fn action(class: &str, name: &str, descriptor: &str) -> Option<Action> {
    Some(match (class, name, descriptor) {
        (LIBRARY, "draw", _) => |vm, _| Ok(vm.draw().1),
        ("java/util/Random" | "java/util/SplittableRandom", "<init>", "()V") => |mut vm, it| {
            // This subclass ignores the seed, and the JDK makes its one instance for its own purposes.
            let is_unused = vm.class_of(it.object(0)).name == "java/util/concurrent/ThreadLocalRandom";
            let construct =
                |vm: &mut Objects, seed| delegate(vm, it.method.class.name, "<init>", "(J)V", &[it.word(0), seed]);
            if is_unused {
                return construct(&mut vm, 0);
            }
            let (mut vm, seed) = vm.draw();
            construct(&mut vm, seed)
        },
        // The JDK shares one generator for each of these, which would make every draw a scheduling point.
        ("java/lang/Math" | "java/lang/StrictMath", "random", _) => {
            |vm, _| Ok(((vm.draw().1 >> 11) as f64 / (1u64 << 53) as f64).to_bits())
        }
        _ => return None,
    })
}
