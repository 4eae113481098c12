//! SARIF 2.1.0, with which a code host marks the lines of a change.

use std::path::Path;

use bogorvm_base::escape::printable;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::fix::{Fix, Replacement};
use super::{Frame, Race, Report, Suite, TraceLine, Verdict, Violation};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RULES: [(&str, &str); 11] = [
    ("assertion", "An assertion fails on some thread schedule"),
    ("exception", "An exception ends a thread on some schedule"),
    ("deadlock", "Threads wait for ever on some schedule"),
    ("livelock", "Threads run for ever on some fair schedule"),
    ("race", "Two threads access a variable side by side, and one writes it"),
    ("exit", "The program exits with a status other than 0 on some schedule"),
    ("invariant", "An invariant of a model does not hold in some state"),
    ("incomplete", "The check left schedules uncovered"),
    ("unsupported", "The program needs something that has no model"),
    ("linearizability", "No order of some calls on an object explains their results"),
    ("blocking", "A call that has to make progress waits for another thread"),
];
/// All but RFC 3986's unreserved characters.
pub(crate) const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

impl Suite {
    /// `root` is canonical. Paths are relative to it.
    pub fn to_sarif(&self, root: &Path) -> Value {
        let (log, mut results) = (Log { root }, Vec::new());
        for report in &self.0 {
            results.extend(log.outcome(report));
            for race in report.races.iter().map(|race| log.race(race)) {
                results.extend((!results.contains(&race)).then_some(race));
            }
        }
        document(results)
    }
}

pub(crate) fn document(results: Vec<Value>) -> Value {
    let rules = RULES.map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}}));
    let driver = json!({"name": "bogorvm", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]})
}

/// Braces would be placeholders, and `[text](target)` a link (3.11.5, 3.11.6).
fn message(text: &str) -> Value {
    let lines: Vec<String> = text.trim().lines().map(printable).collect();
    json!({"text": lines.join("\n").replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

fn own_frame(stack: &[Frame]) -> Option<&Frame> {
    stack.iter().find(|frame| !frame.library)
}

pub(crate) struct Log<'a> {
    pub root: &'a Path,
}

impl Log<'_> {
    pub fn outcome(&self, report: &Report) -> Option<Value> {
        if matches!(report.verdict, Verdict::Verified | Verdict::Skipped) {
            return None;
        }
        let involved = report.violation.iter().flat_map(|it| &it.threads).filter(|thread| thread.involved);
        let places: Vec<(&Frame, String)> = involved
            .filter_map(|thread| Some((own_frame(&thread.stack)?, format!("{} {}", thread.name, thread.activity))))
            .collect();
        let refused = own_frame(&report.stack[report.refusal.user_frame.unwrap_or(0)..]);
        let main = places.first().map(|place| place.0).or(refused).or(report.entry.as_ref());
        let related = places.iter().enumerate().map(|(id, (frame, text))| self.related(id, frame, text));
        let test = report.test.as_ref().map(|test| format!("{test}: ")).unwrap_or_default();
        let mut result = json!({
            "ruleId": report.violation.as_ref().map_or(report.verdict.name(), |violation| violation.kind.name()),
            "level": if report.accepted { "note" } else { "error" },
            "message": message(&(test + &report.headline())),
            "locations": Vec::from_iter(main.map(|frame| self.location(frame))),
            "relatedLocations": related.collect::<Vec<_>>(),
        });
        if let Some(violation) = report.violation.as_ref().filter(|_| !report.trace.is_empty()) {
            result["codeFlows"] = json!([{"threadFlows": self.thread_flows(&report.trace, violation)}]);
        }
        let fixes: Vec<Value> = report.fixes.iter().filter_map(|fix| self.fix(fix)).collect();
        if !fixes.is_empty() {
            result["fixes"] = fixes.into();
        }
        Some(result)
    }

    /// A region that ends at the first column of a line takes in the end of the line before (3.30.2).
    fn fix(&self, fix: &Fix) -> Option<Value> {
        let replacement = |Replacement { lines, text }: &Replacement| {
            let region = json!({"startLine": lines.start, "startColumn": 1, "endLine": lines.end, "endColumn": 1});
            json!({"deletedRegion": region, "insertedContent": {"text": text}})
        };
        let changes = fix.files.iter().map(|file| {
            let location = json!({"uri": self.uri(&file.at)?, "uriBaseId": "%SRCROOT%"});
            Some(json!({"artifactLocation": location, "replacements": Vec::from_iter(file.replacements.iter().map(replacement))}))
        });
        let changes = changes.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
        Some(json!({"description": message(&fix.words()), "artifactChanges": changes}))
    }

    /// One for each thread, which ends where the violation finds it. `executionOrder` interleaves them.
    fn thread_flows(&self, trace: &[TraceLine], violation: &Violation) -> Vec<Value> {
        let steps = trace.iter().map(|line| (&line.thread, &line.at, line.effects.join(", ")));
        let involved = violation.threads.iter().filter(|thread| thread.involved);
        let ends = involved.filter_map(|it| Some((&it.name, own_frame(&it.stack)?, it.activity.clone())));
        let mut flows: Vec<(&String, Vec<Value>)> = Vec::new();
        for (order, (thread, frame, effects)) in (1..).zip(steps.chain(ends)) {
            let mut location = self.location(frame);
            location["message"] = message(&format!("{thread}: {}", if effects.is_empty() { "runs" } else { &effects }));
            let step = json!({"location": location, "executionOrder": order});
            match flows.iter_mut().find(|(name, _)| *name == thread) {
                Some((_, steps)) => steps.push(step),
                None => flows.push((thread, vec![step])),
            }
        }
        let flow = |(index, (name, steps)): (usize, (&String, _))| json!({"id": format!("thread {index}"), "message": message(&format!("thread {name}")), "locations": steps});
        flows.into_iter().enumerate().map(flow).collect()
    }

    pub fn race(&self, Race { field, accesses }: &Race) -> Value {
        let verb = |writes| if writes { "writes" } else { "reads" };
        let related =
            (0..).zip(accesses).map(|(id, it)| self.related(id, &it.at, &format!("{} {field}", verb(it.writes))));
        let [first, second] = accesses.each_ref().map(|access| access.at.location());
        json!({
            "ruleId": "race",
            "level": "warning",
            "message": message(&format!("data race on {field}: {first} and {second}")),
            "locations": [self.location(&accesses[0].at)],
            "relatedLocations": related.collect::<Vec<_>>(),
        })
    }

    fn related(&self, id: usize, frame: &Frame, text: &str) -> Value {
        let mut location = self.location(frame);
        (location["id"], location["message"]) = (id.into(), message(text));
        location
    }

    fn location(&self, frame: &Frame) -> Value {
        let name = printable(&format!("{}.{}", frame.class, frame.method));
        let mut location = json!({"logicalLocations": [{"fullyQualifiedName": name, "kind": "function"}]});
        if let Some(uri) = self.uri(frame) {
            location["physicalLocation"] = json!({"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}});
            if let Some(line) = frame.line {
                location["physicalLocation"]["region"] = json!({"startLine": line});
            }
        }
        location
    }

    /// A source outside the root is named from its own project's folder, and one that was not found by its package.
    fn uri(&self, frame: &Frame) -> Option<String> {
        let is_project = |folder: &&Path| {
            ["pom.xml", "build.gradle", "build.gradle.kts", ".git"].iter().any(|name| folder.join(name).exists())
        };
        let path = frame.path.as_ref().and_then(|path| path.canonicalize().ok());
        let relative = path.as_ref().and_then(|path| {
            path.strip_prefix(self.root).ok().or_else(|| path.strip_prefix(path.ancestors().find(is_project)?).ok())
        });
        let segments: Vec<String> = match relative {
            Some(path) => path.iter().map(|segment| segment.to_string_lossy().into_owned()).collect(),
            None => {
                let mut segments: Vec<String> = frame.class.split('.').map(str::to_owned).collect();
                *segments.last_mut()? = frame.file.as_ref()?.rsplit(['/', '\\']).next()?.to_owned();
                segments
            }
        };
        Some(segments.iter().map(|it| utf8_percent_encode(it, ESCAPED).to_string()).collect::<Vec<_>>().join("/"))
    }
}
