//! The report as one web page that needs nothing else. All that comes from the program is data, which a script shows as text.

mod advice;

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::timeline::{CodeLocation, StateView, StepView, Timeline};
use super::{Branching, Frame, Report, Suite};

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    include_str!("data.js"),
    include_str!("address.js"),
    include_str!("timeline.js"),
    include_str!("geometry.js"),
    include_str!("lanes.js"),
    include_str!("code.js"),
    include_str!("locks.js"),
    include_str!("state.js"),
    include_str!("player.js"),
    include_str!("history.js"),
    include_str!("summary.js"),
    include_str!("page.js"),
);

impl Suite {
    pub fn to_html(&self) -> String {
        let first = self.0.iter().position(|report| std::ptr::eq(report, self.worst()));
        let mut texts = Texts::default();
        let reports: Vec<Check> =
            self.0.iter().map(|report| Page { texts: &mut texts, places: Vec::new() }.of(report)).collect();
        let texts: Vec<Vec<&str>> = texts.all.iter().map(|text| text.lines().collect()).collect();
        // Without `<`, nothing in it can end its element.
        let data = serde_json::to_string(&Data { first, reports, texts })
            .expect("all keys are strings or numbers")
            .replace('<', "\\u003c");
        let hash = format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(SCRIPT)));
        [("{{hash}}", &*hash), ("{{style}}", STYLE), ("{{script}}", SCRIPT), ("{{data}}", &data)]
            .into_iter()
            .fold(TEMPLATE.to_owned(), |page, (hole, text)| page.replacen(hole, text, 1))
    }
}

#[derive(Serialize)]
struct Data<'a> {
    first: Option<usize>,
    reports: Vec<Check<'a>>,
    texts: Vec<Vec<&'a str>>,
}

/// One report.
#[derive(Serialize)]
struct Check<'a> {
    steps: Steps<'a>,
    #[serde(flatten)]
    rest: Value,
}

/// Each with its effects. They are written one at a time, since a tree of JSON values is forty times as large as its text.
struct Steps<'a>(Vec<(&'a StepView, &'a [String])>);

impl Serialize for Steps<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let nothing = StateView::default();
        let before = std::iter::once(&nothing).chain(self.0.iter().map(|(step, _)| &*step.after));
        serializer.collect_seq(self.0.iter().zip(before).map(|((step, effects), before)| {
            json!({
                "thread": step.thread,
                "place": step.place,
                "effects": effects,
                "preempts": step.preempts,
                "inside": step.inside,
                "returned": step.after.returned,
                "changes": changes(before, &step.after),
            })
        }))
    }
}

/// Source files and BIR listings, each once.
#[derive(Default)]
struct Texts {
    all: Vec<Arc<str>>,
    positions: FxHashMap<usize, usize>,
}

impl Texts {
    fn add(&mut self, text: &Arc<str>) -> usize {
        *self.positions.entry(text.as_ptr().addr()).or_insert_with(|| {
            self.all.push(text.clone());
            self.all.len() - 1
        })
    }
}

struct Page<'a> {
    texts: &'a mut Texts,
    places: Vec<Value>,
}

impl Page<'_> {
    fn of(mut self, report: &Report) -> Check<'_> {
        let no_timeline = Timeline::default();
        let timeline = report.timeline.as_ref().unwrap_or(&no_timeline);
        timeline.places.iter().for_each(|CodeLocation { frame, bir }| _ = self.add_place(frame, bir.as_ref()));
        let steps: Vec<_> =
            report.trace.iter().filter_map(|line| Some((line.step_view.as_deref()?, &line.effects[..]))).collect();
        let thrown = timeline.thrown_at.map(|moment| steps.partition_point(|(step, _)| step.after.moment < moment));
        let violation = report.violation.as_ref().map(|violation| {
            let involved = violation.threads.iter().filter(|thread| thread.involved);
            let involved: Vec<Value> =
                involved.map(|it| json!({"name": it.name, "activity": it.activity, "stack": self.stack(&it.stack)})).collect();
            let causes = violation.kind.thrown().into_iter().flat_map(|thrown| &thrown.causes);
            let causes: Vec<Value> =
                causes.map(|it| json!({"exception": it.exception, "message": it.message, "stack": self.stack(&it.stack)})).collect();
            let (kind, stem) = (violation.kind.name(), violation.kind.stem());
            json!({"kind": kind, "stem": stem, "preemptions": violation.preemptions, "involved": involved, "causes": causes, "history": violation.kind.history()})
        });
        let races: Vec<Value> = (report.races.iter())
            .map(|race| json!({"field": race.field, "accesses": race.accesses.each_ref().map(|it| json!({"place": self.place(&it.at), "writes": it.writes}))}))
            .collect();
        let branching: Vec<Value> = report
            .branching
            .iter()
            .map(|Branching { at, share }| json!({"place": self.place(at), "share": share}))
            .collect();
        let advice = advice::advice(report);
        let rest = json!({
            "name": report.test.as_ref().or(report.entry.as_ref().map(|entry| &entry.class)),
            "verdict": report.verdict,
            "headline": report.headline(),
            "violation": violation,
            "stack": self.stack(&report.stack),
            "omitted": report.trace.len() - steps.len(),
            "thrown": thrown,
            "ending": changes(steps.last().map_or(&StateView::default(), |(step, _)| &step.after), &timeline.ending),
            "names": timeline.names,
            "races": races,
            "branching": branching,
            "assumptions": report.assumptions,
            "notes": Vec::from_iter(report.warnings.iter().chain(report.notes.iter().filter(|_| advice.is_empty()))),
            "advice": advice,
            "fixes": report.fixes,
            "outcomes": report.outcomes,
            "profile": report.profile,
            "changes": report.changes,
            "stats": report.stats,
            "places": self.places,
        });
        Check { steps: Steps(steps), rest }
    }

    fn add_place(&mut self, frame: &Frame, bir: Option<&(Arc<str>, String)>) -> usize {
        self.places.push(json!({
            "location": frame.location(),
            "method": frame.method_name(),
            "line": frame.line,
            "library": frame.library,
            "source": frame.text.as_ref().map(|text| self.texts.add(text)),
            "bir": bir.map(|(text, _)| self.texts.add(text)),
            "label": bir.map(|(_, label)| label),
        }));
        self.places.len() - 1
    }

    fn place(&mut self, frame: &Frame) -> usize {
        self.add_place(frame, None)
    }

    fn stack(&mut self, frames: &[Frame]) -> Vec<usize> {
        frames.iter().take(super::timeline::MAX_FRAMES).map(|frame| self.place(frame)).collect()
    }
}

/// What the page needs to get from what it has been told to this state view. A thread that has ended is null.
fn changes(shown: &StateView, next: &StateView) -> Value {
    let ended = shown.threads.keys().filter(|id| !next.threads.contains_key(id)).map(|id| (id, None));
    let changed =
        next.threads.iter().filter(|(id, view)| shown.threads.get(id) != Some(view)).map(|(id, view)| (id, Some(view)));
    let threads: BTreeMap<_, _> = ended.chain(changed).collect();
    let is_known =
        |id: &u32, view| shown.objects.get(id).is_some_and(|known| Arc::ptr_eq(known, view) || known == view);
    let objects: BTreeMap<_, _> =
        next.objects.iter().filter(|(id, view)| !is_known(id, view)).map(|(id, view)| (*id, view.clone())).collect();
    // An object that is still referred to, but is now beyond the limit, would otherwise show old values.
    let dropped =
        shown.objects.keys().filter(|id| !next.objects.contains_key(id)).map(|id| (id.to_string(), Value::Null));
    let objects: Map<_, _> = objects.iter().map(|(id, view)| (id.to_string(), json!(**view))).chain(dropped).collect();
    let mut changes = json!({"threads": threads, "objects": objects});
    if shown.roots != next.roots {
        changes["roots"] = json!(next.roots);
    }
    changes
}
