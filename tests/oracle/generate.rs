//! Draws a scenario from a seed.
//!
//! A hang ends the real runs of a scenario, so most scenarios should be free of them. An operation that blocks is
//! therefore usually given its partner, in a thread with a lower number. Held locks, interrupts and the few operations
//! that get no partner still leave enough deadlocks.

use fastrand::Rng;

use super::source::{Plan, Scenario, ThreadKind};
use super::table::{Family, Isolation, Operation, Tables, choose};

const MOST_PER_THREAD: usize = 3;

pub fn generate(tables: &Tables, only: Option<&str>, seed: u64) -> Scenario {
    let mut rng = Rng::with_seed(seed);
    let allowed = tables.families.iter().filter(|family| only.is_none_or(|name| name == family.name));
    let weighted: Vec<&Family> = allowed.flat_map(|family| std::iter::repeat_n(family, family.weight)).collect();
    let family = *rng.choice(&weighted).expect("BOGORVM_FAMILY names a family that this JDK has");
    let mixers: Vec<&Family> = tables.families.iter().filter(|other| other.mixes).collect();
    let mixer = rng.choice(mixers).filter(|_| rng.u8(..3) == 0);

    let threads = if family.steps > 4 && rng.u8(..3) == 0 { 3 } else { 2 };
    let kinds = (1..threads).map(|_| thread_kind(&mut rng, family, tables.release)).collect();
    let plan = Plan { family, kinds, bodies: vec![Vec::new(); threads], operations: Vec::new() };
    let steps = rng.usize(threads.max(family.steps / 2)..=family.steps);
    let holds_monitors = rng.u8(..4) == 0;
    let mut generator = Generator { rng, mixer, holds_monitors, plan };
    // The last thread comes first, so that there is still room for its partners.
    for thread in (0..threads).rev().cycle().take(threads * MOST_PER_THREAD) {
        let length = generator.plan.bodies[thread].len();
        if length == 0 || (length < MOST_PER_THREAD && generator.plan.operations.len() < steps) {
            let step = generator.draw(thread, 0);
            generator.insert(thread, step);
        }
    }
    generator.plan.write(tables, format!("Seed{seed}"), &mut generator.rng)
}

/// A scenario in which main does just this operation.
pub fn alone(tables: &Tables, family: &Family, operation: &Operation, class: String) -> Scenario {
    let plan = Plan { family, kinds: vec![ThreadKind::Platform], bodies: vec![Vec::new(); 2], operations: Vec::new() };
    let mut generator = Generator { rng: Rng::with_seed(0), mixer: None, holds_monitors: false, plan };
    let step = generator.add(&operation.java.replace("INNER;", ""), 0, 0);
    generator.insert(0, step);
    generator.plan.write(tables, class, &mut generator.rng)
}

fn thread_kind(rng: &mut Rng, family: &Family, release: u32) -> ThreadKind {
    if family.isolation == Isolation::Process && rng.u8(..3) > 0 {
        ThreadKind::Daemon
    } else if release >= 21 && rng.u8(..8) == 0 {
        ThreadKind::Virtual
    } else {
        ThreadKind::Platform
    }
}

struct Generator<'a> {
    rng: Rng,
    mixer: Option<&'a Family>,
    holds_monitors: bool,
    plan: Plan<'a>,
}

impl Generator<'_> {
    /// Adds a random operation, and gives its number.
    fn draw(&mut self, thread: usize, depth: usize) -> usize {
        if self.holds_monitors && depth == 0 && self.rng.u8(..3) == 0 {
            let monitor = self.rng.choice(&self.plan.family.monitors).unwrap_or(&"PEER");
            return self.add(&format!("synchronized ({monitor}) {{ INNER; }}"), thread, depth);
        }
        let family = self.mixer.filter(|_| self.rng.u8(..3) == 0).unwrap_or(self.plan.family);
        let helper = self.rng.choice(0..thread).filter(|&helper| self.plan.bodies[helper].len() < MOST_PER_THREAD);
        let may_block = (helper.is_some() && depth == 0) || self.rng.u8(..10) == 0;
        let fits = |it: &&Operation| (may_block || it.partner.is_none()) && (depth < 2 || !it.java.contains("INNER;"));
        let fitting: Vec<&Operation> = family.operations.iter().filter(fits).collect();
        let operation = self.rng.choice(fitting).expect("every family has an operation that neither blocks nor nests");
        if let (Some(partner), Some(helper)) = (operation.partner, helper) {
            let step = self.add(&partner.replace("PEER", &format!("t{thread}")), helper, depth);
            self.insert(helper, step);
        }
        self.add(operation.java, thread, depth)
    }

    fn add(&mut self, template: &str, thread: usize, depth: usize) -> usize {
        let (step, threads) = (self.plan.operations.len(), self.plan.bodies.len());
        self.plan.operations.push(String::new());
        let peer = (thread + self.rng.usize(1..threads)) % threads;
        let mut java =
            choose(template, &mut self.rng).replace("PEER", &format!("t{peer}")).replace("STEP", &step.to_string());
        while java.contains("INNER;") {
            java = java.replacen("INNER;", &format!("step({});", self.draw(thread, depth + 1)), 1);
        }
        self.plan.operations[step] = java;
        step
    }

    fn insert(&mut self, thread: usize, step: usize) {
        let body = &mut self.plan.bodies[thread];
        body.insert(self.rng.usize(..=body.len()), step);
    }
}
