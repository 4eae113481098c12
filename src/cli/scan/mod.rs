//! `bogorvm scan`: all of a project's tests, within one time limit.
//!
//! The scan goes in rounds. The first gives every test a short time, in which single-threaded tests end and most proofs too. Each
//! later round starts the tests that ran out of time again, with a longer one. Since that grows fivefold, little is done twice.

mod pool;
mod proofs;
mod worker;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use bogorvm_base::escape::printable;
use bogorvm_base::wording::dotted;
use bogorvm_engine::machine;
use bogorvm_frontend::classpath::has_extension;
use bogorvm_report::scan::{self, Baseline, Outcome, Row};
use pool::Pool;
use proofs::Proofs;
use worker::Job;

use super::arguments::{Format, Scan};
use super::files::{at, check_output, write_whole};
use super::{INCOMPLETE, despite, progress};
use crate::{Error, Program};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const FIRST_SLICE: Duration = Duration::from_secs(2);
const GROWTH: u32 = 5;
/// The folder of the failing schedules and their pages.
const TRACES: &str = "traces";

/// What to print, and the exit status.
pub fn run(scan: &Scan) -> Result<(String, u8), Error> {
    if scan.worker {
        return worker::run(scan).map(|()| (String::new(), 0));
    } else if scan.end_with_stdin {
        super::end_with_stdin();
    }
    let (started, inputs) = (Instant::now(), scan.machine.inputs());
    inputs.paths.iter().try_for_each(|input| refuse_unbuilt(input))?;
    scan.project_root.canonicalize().map_err(at(&scan.project_root))?;
    check_output(&scan.out.join("index.html"), &inputs.paths)?;
    let baseline = match &scan.baseline {
        Some(file) if scan.update_baseline && !file.exists() => {
            check_output(file, &inputs.paths).map(|()| Baseline::default())?
        }
        Some(file) => Baseline::read(file)?,
        None => Baseline::default(),
    };
    let program = Program::open(&inputs)?;
    let mut proofs = Proofs::read(scan, &program)?;
    let (mut rows, jobs) = plan(scan, &program, &proofs)?;
    remove_traces(&scan.out.join(TRACES))?;
    progress::stop_on_signals(false);
    rows.extend(check_in_rounds(scan, jobs, started, &mut proofs)?);

    let judge =
        |baseline: &Baseline| scan::Scan::new(rows.clone(), baseline, &scan.fail_on, started.elapsed().as_secs_f64());
    let (mut result, mut written) = (judge(&baseline), proofs.write());
    if let Some(file) = scan.baseline.as_ref().filter(|_| scan.update_baseline) {
        let baseline = baseline.updated(&result);
        written = written.and(write_whole(file, json(&baseline)));
        result = judge(&baseline);
    }
    let text = match scan.format {
        Format::Text => format!("{result}see {}\n", printable(&scan.out.join("index.html").display().to_string())),
        Format::Json => result.to_json(),
    };
    let is_cut_short = progress::INTERRUPTED.load(Ordering::Relaxed) && result.exit_status() == 0;
    let status = if is_cut_short { INCOMPLETE } else { result.exit_status() };
    Ok(despite(written.and(write_reports(&result, &scan.out)), (text, status)))
}

fn refuse_unbuilt(input: &Path) -> Result<(), Error> {
    let advice = if input.join("pom.xml").exists() {
        concat!("run `mvn org.bogorvm:bogorvm-maven-plugin:", env!("CARGO_PKG_VERSION"), ":scan` there")
    } else if ["build.gradle", "build.gradle.kts"].iter().any(|name| input.join(name).exists()) {
        "apply the plugin org.bogorvm, and run `gradle bogorvmScan` there"
    } else {
        return Ok(());
    };
    let cause =
        format!("only its build knows this project's class path; {advice}, or name the folder of its test classes");
    Err(Error::File { file: input.to_owned(), cause })
}

/// The rows that are known already, and a job for each class that has tests to check.
fn plan(scan: &Scan, program: &Program, proofs: &Proofs) -> Result<(Vec<Row>, Vec<Job>), Error> {
    let (mut rows, mut jobs) = (Vec::new(), Vec::new());
    for (class, tests) in program.survey(&scan.selection())? {
        let mut names: Vec<String> = match tests {
            Ok(tests) => tests.iter().map(|test| test.name()).collect(),
            Err(error) => {
                rows.push(Row::unchecked(dotted(&class), Outcome::NotCheckable, error.to_string()));
                continue;
            }
        };
        // Methods that overload each other are checked together.
        names.dedup();
        names.retain(|name| proofs.of(name).map(|proved| rows.extend(proved)).is_none());
        jobs.extend((!names.is_empty()).then(|| Job { class, tests: names, ..Job::default() }));
    }
    Ok((rows, jobs))
}

fn check_in_rounds(scan: &Scan, mut jobs: Vec<Job>, started: Instant, proofs: &mut Proofs) -> Result<Vec<Row>, Error> {
    let options = scan.options();
    let budget = options.time_limit.unwrap_or(TIME_LIMIT);
    let cores = scan.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let memory = options.memory_limit.unwrap_or_else(machine::memory_bytes);
    let (mut pool, mut slice) = (Pool::new(cores, started, budget), FIRST_SLICE);
    let mut rows: BTreeMap<String, (String, Row)> = BTreeMap::new();
    while !jobs.is_empty() {
        let at_once = jobs.len().min(cores);
        for job in &mut jobs {
            (job.slice, job.threads, job.memory) = (slice, cores / at_once, memory / at_once as u64);
        }
        for mut done in pool.run(jobs)? {
            proofs.add(&done);
            // Methods that overload each other share a name, which has to show the worst of them.
            done.rows.sort_by_key(|row| std::cmp::Reverse(row.outcome));
            for row in done.rows {
                // A test that got no turn in this round keeps what an earlier one has covered.
                if !row.report.is_empty() || !rows.contains_key(&row.test) {
                    rows.insert(row.test.clone(), (done.class.clone(), row));
                }
            }
        }
        let open = rows.values().filter(|(_, row)| row.out_of_time);
        jobs = open
            .map(|(class, row)| Job { class: class.clone(), tests: vec![row.test.clone()], ..Job::default() })
            .collect();
        let share = pool.time_left() / jobs.len().div_ceil(cores).max(1) as u32;
        if share <= slice.mul_f32(1.5) {
            break;
        }
        slice = if share / GROWTH > slice * 2 { slice * GROWTH } else { share };
    }
    Ok(rows.into_values().map(|(_, row)| row).collect())
}

/// Those of an earlier scan would pass for this one's.
fn remove_traces(folder: &Path) -> Result<(), Error> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut ours = files.filter(|file| has_extension(file, "html") || file.to_string_lossy().ends_with(".trace.json"));
    ours.try_for_each(|file| fs::remove_file(&file).map_err(at(&file)))
}

fn json(value: &impl serde::Serialize) -> std::io::Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(value)? + "\n").into_bytes())
}

fn write_reports(result: &scan::Scan, folder: &Path) -> Result<(), Error> {
    write_whole(&folder.join("index.html"), Ok(result.to_html().into_bytes()))?;
    write_whole(&folder.join("report.json"), Ok(result.to_json().into_bytes()))?;
    write_whole(&folder.join("report.xml"), result.to_junit())?;
    write_whole(&folder.join("report.sarif"), json(&result.to_sarif()))
}
