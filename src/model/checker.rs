//! A whole check of a model.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::compile::{compile, mark_unobservable};
use super::explain;
use super::explorer::Explorer;
use super::machine::Plan;
use super::types::TypeId;
use super::{Extension, Frontier, Scheduler, Store, audit, library, own_search};
use crate::bir::syntax::{Source, parse};
use crate::host_stack::on_deep_stack;
use crate::passes::{self, Subject, distributed, workers};
use crate::report::{Report, Stats, Verdict};
use crate::saved::SavedModel;
use crate::search::distributed::Regions;
use crate::search::{Bounds, Ending, Statistics, livelock, minimise, quasi_cyclic};
use crate::{Error, Heuristic, Options, Races, Reduction, Search};

/// Addresses are 32 bits wide and count words.
const MAX_WORDS: u64 = 1 << 31;

/// The parts that check a model. By default they are those of the command.
pub struct Checker {
    extensions: Vec<Arc<dyn Extension>>,
    schedulers: Vec<Arc<dyn Scheduler>>,
    frontier: Option<Box<dyn Frontier>>,
    store: Option<Box<dyn Store>>,
}

impl Default for Checker {
    fn default() -> Checker {
        Checker { extensions: library::all(), schedulers: Vec::new(), frontier: None, store: None }
    }
}

impl Checker {
    /// It takes the place of an earlier one with its name.
    pub fn with_extension(mut self, extension: impl Extension + 'static) -> Checker {
        self.extensions.push(Arc::new(extension));
        self
    }

    /// It selects among the threads that earlier schedulers have left.
    pub fn with_scheduler(mut self, scheduler: impl Scheduler + 'static) -> Checker {
        self.schedulers.push(Arc::new(scheduler));
        self
    }

    /// It takes the place of [`Options::search`], and runs on one thread.
    pub fn with_search(self, frontier: impl Frontier + 'static) -> Checker {
        Checker { frontier: Some(Box::new(frontier)), ..self }
    }

    /// The search is then depth first on one thread, unless [`Checker::with_search`] gives another.
    pub fn with_store(self, store: impl Store + 'static) -> Checker {
        Checker { store: Some(Box::new(store)), ..self }
    }

    /// An error is the input's fault; the model's own faults are in the report.
    pub fn check(self, model: &Path, options: &Options) -> Result<Report, Error> {
        on_deep_stack(|| {
            let started = Instant::now();
            let bounds = options.bounds(started);
            let plan = self.plan(model, options, &bounds)?;
            let mut report = self.search(&plan, options, &bounds)?;
            report.stats.seconds = started.elapsed().as_secs_f64();
            Ok(report)
        })
    }

    /// Tests the extensions that a model uses, on its first [`Options::max_states`] states or else 10,000.
    ///
    /// It is an error if an undone step runs differently the next time, if states with one encoding have different
    /// futures, or if values that are shown alike are encoded differently.
    pub fn audit(&self, model: &Path, options: &Options) -> Result<(), Error> {
        let options = Options { reduction: Reduction::None, symmetry: true, ..options.clone() };
        let Checker { extensions, schedulers, .. } = self;
        on_deep_stack(|| {
            // A frontier or a store cannot be lent to another thread.
            let checker =
                Checker { extensions: extensions.clone(), schedulers: schedulers.clone(), ..Checker::default() };
            audit::run(&checker.plan(model, &options, &options.bounds(Instant::now()))?, options.max_states)
        })
    }

    /// The model as it is understood, once it has passed the checks.
    pub(crate) fn listing(self, model: &Path, options: &Options) -> Result<String, Error> {
        on_deep_stack(move || {
            let plan = self.plan(model, options, &Bounds::default())?;
            Ok(parse(&plan.code.source.text).expect("it has been parsed before").to_string())
        })
    }

    pub(super) fn plan(&self, model: &Path, options: &Options, bounds: &Bounds) -> Result<Plan, Error> {
        refuse_misfits(options)?;
        if (self.frontier.is_some() || self.store.is_some()) && options.max_preemptions.is_some() {
            return Err(Error::Usage("a search or store of one's own takes no bound on preemptions".into()));
        }
        let source = Source::read(model)?;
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
        (plan.deadline, plan.films) = (bounds.deadline, options.page);
        plan.max_words = (bounds.memory_bytes.unwrap_or(u64::MAX) / 32).min(MAX_WORDS) as usize;
        Ok(plan)
    }

    fn search(self, plan: &Plan, options: &Options, bounds: &Bounds) -> Result<Report, Error> {
        let (mut statistics, mut regions) = (Statistics::default(), None);
        if let Some(mut report) = explain::first_fault(plan) {
            report.saved = report.violation.is_some().then(|| SavedModel::of(plan, options, None));
            return Ok(explain::complete(plan, report));
        }
        let mut explorer = Explorer::new(plan, options);
        let is_own = self.frontier.is_some() || self.store.is_some();
        let mut ending = if is_own {
            own_search::search(&mut explorer, self.frontier, self.store, bounds, &mut statistics)
        } else if options.search == Search::QuasiCyclic
            && let Some(mut seat) = distributed::seat(options)
        {
            let (ending, summary) = distributed::pass(&mut explorer, Regions, &mut seat, bounds, None);
            let peak_states = summary.states + seat.member.count() as u64 * summary.work.largest_region;
            regions = Some(quasi_cyclic::Regions { regions: summary.states, peak_states });
            statistics = summary.statistics();
            ending
        } else if options.search == Search::QuasiCyclic {
            let mut helpers: Vec<Explorer> =
                (1..workers::jobs(options)).map(|_| Explorer::new(plan, options)).collect();
            let (ending, counts) = quasi_cyclic::search(&mut explorer, &mut helpers, bounds, &mut statistics);
            helpers.into_iter().for_each(|helper| explorer.absorb(helper));
            regions = Some(counts);
            ending
        } else {
            let Ok(ending) = passes::search(&mut explorer, options, bounds, &mut statistics);
            ending
        };
        if options.livelocks && (is_own || regions.is_some()) && matches!(ending, Ending::Exhausted) {
            ending = livelock::search(&mut Explorer::new(plan, options), bounds, &mut statistics);
        }
        let mut report = match (ending, plan.cut_short.get()) {
            (Ending::Failed(found), _) => {
                let found = minimise::minimise(&mut Explorer::new(plan, options), found, options.lets_schedules_grow());
                let mut report = explain::replay(plan, &found)?;
                report.saved = report.violation.is_some().then(|| SavedModel::of(plan, options, Some(found)));
                report
            }
            // A trial run that was cut short may have taken a blocked thread for one that can move.
            (Ending::Bounded(limit), _) | (_, Some(&limit)) => Report::incomplete(limit),
            (Ending::Exhausted, None) => Report::new(Verdict::Verified),
            (Ending::Stopped, None) => return Err(explain::does_not_replay()),
            (Ending::Learned, None) => unreachable!("a model's search assumes nothing that it could learn about"),
        };
        explorer.complete(&mut report);
        let Statistics { states, transitions, depth } = statistics;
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
        (options.delta, "--delta is for Java programs"),
        (is_cyclic != options.boundary.is_some(), "--search quasi-cyclic and --boundary need each other"),
        (
            is_cyclic && options.max_depth.or(options.max_preemptions).is_some(),
            "--search quasi-cyclic takes neither --max-depth nor --preemptions",
        ),
    ];
    misfits.into_iter().find(|misfit| misfit.0).map_or(Ok(()), |(_, message)| Err(Error::Usage(message.to_owned())))
}
