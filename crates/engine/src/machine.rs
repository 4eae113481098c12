//! What a check may take of this machine, unless its options say otherwise.

use std::num::NonZero;

/// A worker's stack, permanent objects and allocator's arena, most of which it never touches.
const MAPPED_BY_A_JOB: u64 = 512 << 20;

/// Resident bytes.
pub fn memory_bytes() -> u64 {
    let installed = sysinfo::System::new().map_or(u64::MAX, |mut machine| {
        machine.refresh_memory();
        machine.cgroup_limits().map_or(machine.total_memory(), |container| container.total_memory)
    });
    // The jobs may take half of what can be mapped, and a vector that has just doubled maps twice what it holds.
    (installed / 4 * 3).min(mappable_bytes() / 5)
}

pub fn jobs() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    (mappable_bytes() / 2 / MAPPED_BY_A_JOB).clamp(1, cores as u64) as usize
}

/// `ulimit -d` and `ulimit -v` count pages whether or not they are touched.
#[cfg(unix)]
fn mappable_bytes() -> u64 {
    let [data, all] = [rlimit::Resource::DATA, rlimit::Resource::AS].map(|it| it.get_soft().unwrap_or(u64::MAX));
    data.min(all)
}

#[cfg(not(unix))]
fn mappable_bytes() -> u64 {
    u64::MAX
}
