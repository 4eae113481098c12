//! Finds the smallest sets of edits after which the program is verified.
//!
//! Single edits come first, the smallest before the others. Many faults need the same edit in several places, so next come all edits of
//! one kind together, with those that each new counterexample adds. A set that is proved then loses every edit that it can do without.
//! What time is left goes to pairs.

use std::mem::discriminant;
use std::time::{Duration, Instant};

use bogorvm_base::wording::count;
use bogorvm_frontend::program::Class;
use bogorvm_report::fix::Fix;
use bogorvm_report::{Report, Verdict};

use crate::candidates::{Program, frames};
use crate::edit::{Change, Edit};
use crate::source::Sources;

const MAX_FIXES: usize = 3;
/// Each loads the program anew, and loaded classes stay.
const MAX_TRIES: usize = 150;
/// The search goes on for so long once it has a fix.
const AFTER_FIRST_FIX: Duration = Duration::from_millis(1500);
/// One try may take this part of the budget.
const SHARE_OF_TRY: u32 = 3;

struct Search<'a> {
    program: Program<'a>,
    check: &'a mut dyn FnMut(&[Edit], Duration) -> Option<Report>,
    deadline: Instant,
    limit: Duration,
    tried: Vec<Vec<Edit>>,
    proved: Vec<Vec<Edit>>,
}

/// Adds fixes to the report of a violation, or a note that none was found. `check` checks the edited program within a time limit.
pub fn suggest(
    report: &mut Report,
    classes: &[&'static Class],
    budget: Duration,
    check: &mut dyn FnMut(&[Edit], Duration) -> Option<Report>,
) {
    let program = Program { classes, sources: Sources::of(frames(report)), entry: report.entry.clone() };
    let (started, edits) = (Instant::now(), program.candidates(report));
    let deadline = started + budget.min(Duration::from_secs(u32::MAX.into()));
    let mut search =
        Search { program, check, deadline, limit: budget / SHARE_OF_TRY, tried: Vec::new(), proved: Vec::new() };
    let (blocks, small): (Vec<&Edit>, Vec<&Edit>) =
        edits.iter().partition(|it| matches!(it.change, Change::Block { .. }));
    small.iter().for_each(|&edit| search.try_alone(vec![edit.clone()]));
    for (index, &edit) in small.iter().enumerate() {
        if search.proved.is_empty() && !small[..index].iter().any(|earlier| are_alike(earlier, edit)) {
            search.try_all_like(edit, &edits);
        }
    }
    // A block is a larger edit than any that has been tried so far.
    if search.proved.is_empty() {
        blocks.iter().for_each(|&edit| search.try_alone(vec![edit.clone()]));
    }
    let pairs =
        edits.iter().enumerate().flat_map(|(index, second)| edits[..index].iter().map(move |first| [first, second]));
    let mut pairs: Vec<_> =
        pairs.filter(|[first, second]| !first.overlaps(second) && search.proved.is_empty()).collect();
    pairs.sort_by_key(|[first, second]| (!are_alike(first, second), first.size() + second.size()));
    pairs.into_iter().for_each(|pair| search.try_alone(pair.map(Edit::clone).to_vec()));

    search.proved.sort_by_key(|edits| edits.iter().map(Edit::size).sum::<u32>());
    let fix = |edits: &Vec<Edit>| Fix {
        edits: edits.iter().map(Edit::words).collect(),
        files: search.program.sources.changes(edits).unwrap_or_default(),
    };
    report.fixes = search.proved.iter().map(fix).collect();
    report.notes.push(match search.tried.len() {
        0 if edits.is_empty() => "no fix was found: none of the edits that bogorvm knows fits this failure".to_owned(),
        tries if search.proved.is_empty() => {
            let advice = if Instant::now() >= deadline { "; --suggest-fix=TIME allows more" } else { "" };
            format!("no fix was found in {}{advice}", count(tries, "attempt"))
        }
        _ => "each fix is proved for this test alone, with livelocks and under the Java memory model; your files are unchanged".to_owned(),
    });
}

fn are_alike(first: &Edit, second: &Edit) -> bool {
    match (&first.change, &second.change) {
        (Change::Block { lock, .. }, Change::Block { lock: other, .. }) => lock == other,
        (one, other) => discriminant(one) == discriminant(other),
    }
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        Instant::now() >= self.deadline || self.tried.len() >= MAX_TRIES || self.proved.len() >= MAX_FIXES
    }

    fn check(&mut self, edits: &[Edit]) -> Option<Report> {
        let is_new = !self.tried.iter().any(|it| it == edits)
            && !self.proved.iter().any(|fix| fix.iter().all(|it| edits.contains(it)));
        if self.is_over() || !is_new {
            return None;
        }
        self.tried.push(edits.to_vec());
        (self.check)(edits, self.limit.min(self.deadline.saturating_duration_since(Instant::now())))
    }

    fn proves(&mut self, edits: &[Edit]) -> bool {
        self.check(edits).is_some_and(|report| report.verdict == Verdict::Verified)
    }

    fn keep(&mut self, edits: Vec<Edit>) {
        self.deadline = self.deadline.min(Instant::now() + AFTER_FIRST_FIX);
        self.proved.push(edits);
    }

    fn try_alone(&mut self, edits: Vec<Edit>) {
        if self.proves(&edits) {
            self.keep(edits);
        }
    }

    fn try_all_like(&mut self, model: &Edit, candidates: &[Edit]) {
        let (mut edits, mut candidates) = (Vec::<Edit>::new(), candidates.to_vec());
        loop {
            for edit in candidates.into_iter().filter(|it| are_alike(it, model)) {
                if !edits.iter().any(|it| it.overlaps(&edit)) {
                    edits.push(edit);
                }
            }
            // A lone edit has been tried, but what is wrong with it is needed here.
            self.tried.retain(|it| it.len() > 1 || *it != edits);
            let before = edits.len();
            match self.check(&edits) {
                Some(report) if report.verdict == Verdict::Verified => break,
                Some(report) if report.verdict == Verdict::Violation => candidates = self.program.candidates(&report),
                _ => return,
            }
            if candidates.iter().all(|new| !are_alike(new, model) || edits[..before].iter().any(|it| it.overlaps(new)))
            {
                return;
            }
        }
        for index in (0..edits.len()).rev() {
            let fewer = [&edits[..index], &edits[index + 1..]].concat();
            if !fewer.is_empty() && self.proves(&fewer) {
                edits = fewer;
            }
        }
        self.keep(edits);
    }
}
