//! A whole check of a model.

use std::path::Path;
use std::sync::Arc;

use bogorvm_base::Error;
use bogorvm_base::host_stack::on_deep_stack;
use bogorvm_engine::job::thread_count;
use bogorvm_engine::passes::{self, Subject, distributed};
use bogorvm_engine::search::distributed::Regions;
use bogorvm_engine::search::{PassResult, Statistics, livelock, minimise, quasi_cyclic};
use bogorvm_options::{Heuristic, MemoryModel, Options, Races, Reduction, Request, Search};
use bogorvm_report::{Report, Stats, Verdict};

use super::compile::{compile, mark_unobservable};
use super::explorer::Explorer;
use super::machine::Plan;
use super::types::TypeId;
use super::{Extension, Frontier, Scheduler, Store, audit, explain, library, own_search, saved};
use crate::syntax::{Source, parse};

/// Addresses are 32 bits wide and count words.
const MAX_WORDS: u64 = 1 << 31;

/// The parts that check a model. By default they are those of the command.
pub struct Checker {
    pub extensions: Vec<Arc<dyn Extension>>,
    pub schedulers: Vec<Arc<dyn Scheduler>>,
    pub frontier: Option<Box<dyn Frontier>>,
    pub store: Option<Box<dyn Store>>,
}

impl Default for Checker {
    fn default() -> Checker {
        Checker { extensions: library::all(), schedulers: Vec::new(), frontier: None, store: None }
    }
}

impl Checker {
    pub fn check(self, model: &Path, request: &mut Request) -> Result<Report, Error> {
        self.check_source(Source::read(model)?, request)
    }

    pub fn check_source(self, source: Source, request: &mut Request) -> Result<Report, Error> {
        on_deep_stack(|| {
            let mut report = self.plan_source(source, request).and_then(|plan| self.search(&plan, request))?;
            report.stats.seconds = request.started.elapsed().as_secs_f64();
            Ok(report)
        })
    }

    pub fn audit(&self, model: &Path, options: &Options) -> Result<(), Error> {
        let (mut options, Checker { extensions, schedulers, .. }) = (options.clone(), self);
        (options.reduction, options.symmetry, options.profile) = (Reduction::None, true, false);
        on_deep_stack(|| {
            // A frontier or a store cannot be lent to another thread.
            let checker =
                Checker { extensions: extensions.clone(), schedulers: schedulers.clone(), ..Checker::default() };
            audit::run(&checker.plan(model, &Request::new(&options))?, options.max_states)
        })
    }

    /// The model as it is understood, once it has passed the checks.
    pub fn listing(self, source: Source, options: &Options) -> Result<String, Error> {
        on_deep_stack(move || {
            let plan = self.plan_source(source, &Request::new(options))?;
            Ok(parse(&plan.code.source.text).expect("it has been parsed before").to_string())
        })
    }

    pub fn plan(&self, model: &Path, request: &Request) -> Result<Plan, Error> {
        self.plan_source(Source::read(model)?, request)
    }

    fn plan_source(&self, source: Source, Request { options, page, job, .. }: &Request) -> Result<Plan, Error> {
        refuse_misfits(options)?;
        if (self.frontier.is_some() || self.store.is_some()) && options.max_preemptions.is_some() {
            return Err(Error::Usage("a search or store of one's own takes no bound on preemptions".into()));
        }
        let system = parse(&source.text).map_err(|errors| source.error(errors))?;
        let mut plan = Plan::new(compile(source, &system, &self.extensions, &options.properties)?);
        let predicate = |flag: &str, name: &String| fun_of(&plan, flag, name, TypeId::BOOLEAN);
        let invariants =
            options.invariants.iter().map(|name| predicate("--invariant", name)).collect::<Result<_, _>>()?;
        plan.boundary = options.boundary.as_ref().map(|name| predicate("--boundary", name)).transpose()?;
        plan.invariants = invariants;
        let is_guided =
            options.heuristic == Heuristic::Program && matches!(options.search, Search::Greedy | Search::Astar);
        plan.heuristic =
            is_guided.then(|| fun_of(&plan, "--heuristic program", "heuristic", TypeId::INT)).transpose()?;
        plan.schedulers.extend(self.schedulers.iter().cloned());
        // A scheduler sees every transition, and may tell threads apart by their slots.
        let reduction = if plan.schedulers.is_empty() { options.reduction } else { Reduction::None };
        mark_unobservable(&mut plan.code, reduction, !plan.invariants.is_empty() || plan.boundary.is_some());
        // A cycle of states that are only alike up to symmetry is no schedule, and a bound on preemptions names a thread.
        plan.symmetric_sets = options.symmetry && !options.livelocks;
        plan.symmetric_threads = plan.symmetric_sets
            && reduction != Reduction::None
            && options.max_preemptions.is_none()
            && plan.code.has_like_threads();
        (plan.deadline, plan.keeps_states) = (job.bounds.deadline.clone(), *page);
        (plan.lists_outcomes, plan.profiles) = (options.outcomes, options.profile);
        plan.max_words = (job.bounds.memory_bytes.unwrap_or(u64::MAX) / 32).min(MAX_WORDS) as usize;
        Ok(plan)
    }

    fn search(self, plan: &Plan, Request { options, job, .. }: &mut Request) -> Result<Report, Error> {
        let (options, bounds, mut regions) = (*options, &job.bounds.clone(), None);
        if let Some(mut report) = explain::first_fault(plan) {
            report.saved = report.violation.is_some().then(|| saved::of(plan, options, None));
            return Ok(explain::complete(plan, report));
        }
        let mut explorer = Explorer::new(plan);
        let is_own = self.frontier.is_some() || self.store.is_some();
        let mut ending = if is_own {
            own_search::search(&mut explorer, self.frontier, self.store, bounds, &mut job.statistics)
        } else if options.search == Search::QuasiCyclic
            && let Some(peer) = distributed::active(&mut job.peer)
        {
            let (ending, summary) = distributed::pass(&mut explorer, Regions, peer, bounds, None, None);
            let peak_states = summary.states + peer.member.count() as u64 * summary.work.largest_region;
            regions = Some(quasi_cyclic::Regions { regions: summary.states, peak_states });
            job.statistics = summary.statistics();
            ending
        } else if options.search == Search::QuasiCyclic {
            let mut helpers: Vec<Explorer> = (1..thread_count(options.jobs)).map(|_| Explorer::new(plan)).collect();
            let (ending, counts) = quasi_cyclic::search(&mut explorer, &mut helpers, bounds, &mut job.statistics);
            helpers.into_iter().for_each(|helper| explorer.absorb(helper));
            regions = Some(counts);
            ending
        } else {
            let Ok(ending) = passes::search(&mut explorer, job);
            ending
        };
        if options.livelocks && (is_own || regions.is_some()) && matches!(ending, PassResult::Exhausted) {
            ending = livelock::search(&mut Explorer::new(plan), bounds, &mut job.statistics);
        }
        let mut report = match (ending, plan.cut_short.get()) {
            (PassResult::Failed(found), _) => {
                let may_grow = job.strategy.lets_schedules_grow();
                let found = minimise::minimise(&mut Explorer::new(plan), found, may_grow, &bounds.deadline);
                let mut report = explain::replay(plan, &found)?;
                report.saved = report.violation.is_some().then(|| saved::of(plan, options, Some(found)));
                report
            }
            // A trial run that was cut short may have taken a blocked thread for one that can move.
            (PassResult::Bounded(limit), _) | (_, Some(&limit)) => Report::incomplete(limit),
            (PassResult::Exhausted, None) => Report::new(Verdict::Verified),
            (PassResult::Stopped, None) => return Err(explain::does_not_replay()),
            (PassResult::Learned, None) => unreachable!("a model's search assumes nothing that it could learn about"),
        };
        explorer.complete(&mut report);
        let Statistics { states, transitions, depth } = job.statistics;
        report.stats = Stats { states, transitions, depth, regions, ..Stats::default() };
        Ok(explain::complete(plan, report))
    }
}

/// The fun that a flag names. It has no parameters.
fn fun_of(plan: &Plan, flag: &str, name: &str, result: TypeId) -> Result<usize, Error> {
    let (funs, types) = (&plan.code.funs, &plan.code.types);
    let fitting =
        (0..funs.len()).filter(|&fun| funs[fun].parameters.is_empty() && types.is_subtype(funs[fun].result, result));
    fitting.clone().find(|&fun| funs[fun].name == name).ok_or_else(|| {
        let names: Vec<&str> = fitting.map(|fun| funs[fun].name.as_str()).collect();
        let others = if names.is_empty() { String::new() } else { format!("; the model has {}", names.join(", ")) };
        Error::Usage(format!("{flag} needs `fun {name}() returns {}`{others}", types.name(result)))
    })
}

/// Ignoring one of these would make the verdict seem to say more than it does.
fn refuse_misfits(options: &Options) -> Result<(), Error> {
    let is_cyclic = options.search == Search::QuasiCyclic;
    let misfits = [
        (
            options.main.is_some() || !options.arguments.is_empty(),
            "a model starts at its active threads, and takes neither --main nor arguments",
        ),
        (options.races == Races::Error, "--races is for Java programs; a model's transitions are atomic"),
        (options.spurious_wakeups, "--spurious-wakeups is for Java programs"),
        (options.memory_model == Some(MemoryModel::Java), "--memory-model java is for Java programs"),
        (options.delta, "--delta is for Java programs"),
        (is_cyclic != options.boundary.is_some(), "--search quasi-cyclic and --boundary need each other"),
        (
            is_cyclic && options.max_depth.or(options.max_preemptions).is_some(),
            "--search quasi-cyclic takes neither --max-depth nor --preemptions",
        ),
    ];
    misfits.into_iter().find(|misfit| misfit.0).map_or(Ok(()), |(_, message)| Err(Error::Usage(message.to_owned())))
}
