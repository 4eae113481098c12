//! The text report, in the manner of a compiler's diagnostics.

use std::fmt::{self, Display, Formatter};

use bogorvm_base::escape::{printable, shortened};
use bogorvm_base::wording::count;
use bogorvm_engine::search::quasi_cyclic::Regions;

use super::{Branching, Decisive, Frame, Profile, Race, Report, ThreadReport, TraceLine, Verdict, Violation};

/// A trace that has more lines after folding loses its middle; the JSON report keeps all of it.
const MAX_TRACE_LINES: usize = 80;
const MAX_CALLERS: usize = 8;
const MAX_SOURCE_COLUMN: usize = 56;

/// Writes one line. Any part of it may come from the checked program.
macro_rules! line {
    ($out:expr) => { writeln!($out) };
    ($out:expr, $($format:tt)*) => { writeln!($out, "{}", printable(format!($($format)*).replace('\t', "    ").trim_end())) };
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let title = self.invocation.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
        self.test.iter().try_for_each(|test| line!(out, "test {test}{title}"))?;
        self.changes
            .iter()
            .flatten()
            .try_for_each(|change| line!(out, "note: {change} since this schedule was saved"))?;
        if self.is_retried {
            line!(out, "note: the last failing schedule still fails")?;
        }
        let headline = self.headline();
        let mut lines = headline.lines();
        line!(out, "{}{}", if self.violation.is_some() { "error: " } else { "" }, lines.next().unwrap_or_default())?;
        // The margin keeps the program's text from passing for the report's.
        lines.try_for_each(|more| line!(out, "     | {more}"))?;
        write_place_at(out, &self.stack, self.refusal.user_frame.or(innermost_own(&self.stack)), true)?;
        self.violation.iter().try_for_each(|violation| write_violation(out, violation, &self.trace))?;
        if let Some(outcomes) = self.outcomes.as_ref().filter(|_| self.violation.is_none()) {
            line!(out)?;
            line!(out, "{}:", count(outcomes.len(), "outcome"))?;
            outcomes.iter().try_for_each(|outcome| line!(out, "  {outcome:?}"))?;
        }
        if self.verdict == Verdict::Incomplete {
            write_branching(out, &self.branching)?;
        }
        write_races(out, &self.races)?;
        for (number, fix) in (1..).zip(&self.fixes) {
            line!(out)?;
            line!(out, "fix {number}: {}", fix.words())?;
            fix.files.iter().flat_map(|file| file.diff.lines()).try_for_each(|row| line!(out, "  {row}"))?;
        }
        self.warnings.iter().try_for_each(|warning| line!(out).and_then(|()| line!(out, "warning: {warning}")))?;
        self.profile.iter().try_for_each(|profile| write_profile(out, profile))?;
        if !self.assumptions.is_empty() {
            line!(out)?;
            line!(out, "assuming:")?;
            self.assumptions.iter().try_for_each(|assumption| line!(out, "  - {assumption}"))?;
        }
        if !self.notes.is_empty() {
            line!(out)?;
            self.notes.iter().try_for_each(|note| line!(out, "note: {note}"))?;
        }
        if self.stats.states > 0 && matches!(self.verdict, Verdict::Verified | Verdict::Incomplete) {
            let (states, transitions) =
                (count(self.stats.states, "state"), count(self.stats.transitions, "transition"));
            line!(out)?;
            line!(out, "{states} and {transitions} in {:.2} s", self.stats.seconds)?;
            if let Some(Regions { regions, peak_states }) = self.stats.regions {
                line!(out, "{}, and at most {} held at once", count(regions, "region"), count(peak_states, "state"))?;
            }
            if let shares @ [_, _, ..] = &self.stats.workers[..] {
                let (most, sent) =
                    shares.iter().fold((0, 0), |(most, sent), it| (it.states.max(most), sent + it.bytes_sent));
                let (workers, megabytes) = (shares.len(), sent as f64 / 1e6);
                line!(out, "{workers} workers held at most {} each, and sent {megabytes:.1} MB", count(most, "state"))?;
            }
        }
        Ok(())
    }
}

fn write_violation(out: &mut Formatter, violation: &Violation, trace: &[TraceLine]) -> fmt::Result {
    let is_thrown = violation.kind.thrown().is_some();
    if let history @ [_, ..] = violation.kind.history() {
        line!(out)?;
        super::history::table(history).iter().try_for_each(|row| line!(out, "  {row}"))?;
    }
    for ThreadReport { name, activity, stack, .. } in violation.threads.iter().filter(|thread| thread.involved) {
        line!(out)?;
        line!(out, "  {name} {activity}")?;
        write_place(out, stack, is_thrown)?;
    }
    if let Some(thrown) = violation.kind.thrown() {
        for cause in &thrown.causes {
            line!(out)?;
            line!(
                out,
                "  caused by {}{}",
                cause.exception,
                cause.message.as_ref().map(|text| format!(": {}", shortened(text))).unwrap_or_default()
            )?;
            write_place(out, &cause.stack, true)?;
        }
    }
    if !trace.is_empty() {
        line!(out)?;
        line!(out, "how it happens ({}):", count(violation.preemptions, "preemption"))?;
        write_trace(out, trace, violation.kind.stem())?;
    }
    Ok(())
}

fn innermost_own(stack: &[Frame]) -> Option<usize> {
    stack.iter().position(|frame| !frame.library)
}

/// The application's innermost line of a stack, then its callers. `with_library` also shows the JDK frames above it.
fn write_place(out: &mut Formatter, stack: &[Frame], with_library: bool) -> fmt::Result {
    write_place_at(out, stack, innermost_own(stack), with_library)
}

/// The same for the line of the frame with the index `own`.
fn write_place_at(out: &mut Formatter, stack: &[Frame], own: Option<usize>, with_library: bool) -> fmt::Result {
    if with_library {
        write_callees(out, &stack[..own.unwrap_or(stack.len())])?;
    }
    let Some(own) = own else { return Ok(()) };
    line!(out, "    --> {}", described(&stack[own]))?;
    if let (Some(number), Some(source)) = (stack[own].line, &stack[own].source) {
        line!(out, "{number:>4} | {source}")?;
    }
    let callers: Vec<&Frame> = stack[own + 1..].iter().filter(|frame| !frame.library).collect();
    let (near, mut far) = callers.split_at(callers.len().min(MAX_CALLERS));
    near.iter().try_for_each(|frame| line!(out, "        from {}", described(frame)))?;
    // Deep inside a library, the line that the user knows is the first one that has a source.
    let has_source = |frame: &&Frame| frame.source.is_some();
    if stack[own].source.is_none()
        && !near.iter().any(has_source)
        && let Some(known) = far.iter().position(has_source)
    {
        if known > 0 {
            line!(out, "        ... {}", count(known, "more caller"))?;
        }
        line!(out, "        from {}", described(far[known]))?;
        far = &far[known + 1..];
    }
    match far.len() {
        0 => Ok(()),
        more => line!(out, "        and {}", count(more, "more caller")),
    }
}

/// Too many lose their middle. The first say what has happened, and the last which call has led there.
fn write_callees(out: &mut Formatter, frames: &[Frame]) -> fmt::Result {
    let skipped =
        if frames.len() > 2 * MAX_CALLERS { MAX_CALLERS * 3 / 2..frames.len() - MAX_CALLERS / 2 } else { 0..0 };
    for (index, frame) in frames.iter().enumerate() {
        if !skipped.contains(&index) {
            line!(out, "        at {}", described(frame))?;
        } else if index == skipped.start {
            line!(out, "        ... {}", count(skipped.len(), "more frame"))?;
        }
    }
    Ok(())
}

fn described(frame: &Frame) -> String {
    match frame.line {
        Some(_) => format!("{} in {}", link(frame), frame.method_name()),
        None => frame.method_name(),
    }
}

/// A location that an editor's terminal can open.
fn link(frame: &Frame) -> String {
    frame
        .line
        .filter(|_| frame.path.is_some())
        .map_or_else(|| frame.location(), |line| format!("{}:{line}", frame.source_path()))
}

fn cells(line: &TraceLine, has_sources: bool) -> [String; 4] {
    let source = match (&line.at.source, &line.caller) {
        (_, Some(caller)) => {
            let entry = line
                .entry
                .as_ref()
                .map(|entry| format!("from {} in {}, ", entry.location(), entry.method))
                .unwrap_or_default();
            format!(
                "in {}, {entry}from {}",
                if entry.is_empty() { line.at.method_name() } else { line.at.method.clone() },
                caller.location()
            )
        }
        (Some(source), _) => source.trim().replace('\t', " "),
        (None, _) if has_sources || line.at.library => format!("in {}", line.at.method_name()),
        (None, _) => String::new(),
    };
    let mark = match line.decisive {
        Some(Decisive::Read) => "   <- this read goes out of date",
        Some(Decisive::Write) => "   <- this write comes between",
        None => "",
    };
    [line.thread.clone(), line.at.location(), source, line.effects.join(", ") + mark]
}

fn write_trace(out: &mut Formatter, trace: &[TraceLine], stem: Option<usize>) -> fmt::Result {
    let has_sources = trace.iter().any(|line| line.at.source.is_some());
    let kept: Vec<usize> = (0..trace.len()).filter(|&index| !trace[index].folded).collect();
    let middle =
        if kept.len() > MAX_TRACE_LINES { MAX_TRACE_LINES / 4..kept.len() - MAX_TRACE_LINES * 3 / 4 } else { 0..0 };
    let shown = kept
        .iter()
        .enumerate()
        .filter(|&(nth, &index)| !middle.contains(&nth) || trace[index].decisive.is_some() || stem == Some(index));
    let rows: Vec<(usize, [String; 4])> = shown.map(|(_, &index)| (index, cells(&trace[index], has_sources))).collect();
    let [threads, places, sources] =
        [0, 1, 2].map(|column| rows.iter().map(|(_, row)| row[column].chars().count()).max().unwrap_or(0));
    let (numbers, sources, mut next) = (trace.len().to_string().len(), sources.min(MAX_SOURCE_COLUMN), 0);
    let mut write_gap =
        |out: &mut Formatter, end: usize| match &trace[std::mem::replace(&mut next, end + 1).min(end)..end] {
            [] => Ok(()),
            gap if gap.iter().all(|line| line.folded) => {
                line!(out, "  ... {} that the failure does not seem to depend on", count(gap.len(), "step"))
            }
            gap => line!(out, "  ... {} (--format json has them all)", count(gap.len(), "more step")),
        };
    for (index, [thread, place, source, effects]) in rows {
        write_gap(out, index)?;
        if stem == Some(index) {
            line!(out, "and then, again and again:")?;
        }
        let source = if sources == 0 { String::new() } else { format!("{source:sources$}   ") };
        line!(out, "  {:>numbers$}  {thread:threads$}  {place:places$}  {source}{effects}", index + 1)?;
    }
    write_gap(out, trace.len())
}

/// One warning for each pair of lines, which inside a collection may race on several fields.
fn write_races(out: &mut Formatter, races: &[Race]) -> fmt::Result {
    let lines = |race: &Race| race.accesses.each_ref().map(|access| access.at.location());
    if !races.is_empty() {
        line!(out)?;
    }
    for (index, race) in races.iter().enumerate() {
        if races[..index].iter().all(|earlier| lines(earlier) != lines(race)) {
            let fields: Vec<&str> =
                races.iter().filter(|other| lines(other) == lines(race)).map(|other| other.field.as_str()).collect();
            line!(out, "warning: data race on {}: {}", fields.join(", "), lines(race).join(" and "))?;
        }
    }
    Ok(())
}

fn write_profile(out: &mut Formatter, profile: &Profile) -> fmt::Result {
    line!(out)?;
    line!(out, "{:>10}  {:>8}  where steps end", "steps", "stacks")?;
    for site in &profile.sites {
        let caller = site.caller.as_ref().map(|caller| format!(", from {}", caller.location())).unwrap_or_default();
        line!(out, "{:>10}  {:>8}  {} in {}{caller}", site.steps, site.stacks, site.at.location(), site.at.method)?;
    }
    line!(out)?;
    line!(out, "{:>10}  {:>8}  what steps change", "changes", "values")?;
    profile.fields.iter().try_for_each(|field| {
        let values = if field.values == 0 { "objects".to_owned() } else { field.values.to_string() };
        line!(out, "{:>10}  {values:>8}  {}", field.changes, field.field)
    })
}

fn write_branching(out: &mut Formatter, lines: &[Branching]) -> fmt::Result {
    if lines.is_empty() {
        return Ok(());
    }
    line!(out)?;
    line!(out, "the search branched most at:")?;
    for Branching { at, share } in lines {
        line!(
            out,
            "  {:>3.0}%  {}  {}",
            100.0 * share,
            at.location(),
            at.source.as_deref().unwrap_or_default().trim()
        )?;
    }
    Ok(())
}
