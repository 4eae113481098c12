//! The findings that a team has accepted, in a file that it keeps with its sources.

use std::path::Path;

use bogorvm_base::Error;
use serde::{Deserialize, Serialize};

use super::{Finding, Outcome, Scan};

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    format: u32,
    accepted: Vec<Accepted>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Accepted {
    outcome: Outcome,
    name: String,
    /// These only tell the reader, and decide when the entry is dropped.
    #[serde(default)]
    tests: Vec<String>,
    /// Whatever the team has added, such as a reason.
    #[serde(flatten)]
    remarks: serde_json::Map<String, serde_json::Value>,
}

impl Accepted {
    fn is(&self, finding: &Finding) -> bool {
        (self.outcome, &self.name) == (finding.outcome, &finding.name)
    }
}

impl Baseline {
    pub fn read(file: &Path) -> Result<Baseline, Error> {
        let unusable = |cause: String| Error::File { file: file.to_owned(), cause };
        let bytes = std::fs::read(file).map_err(|cause| unusable(format!("{cause}; --update-baseline makes one")))?;
        let baseline: Baseline = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|cause| unusable(format!("it is no baseline: {cause}")))?;
        match baseline.format {
            FORMAT => Ok(baseline),
            other => Err(unusable(format!("it has format {other}, and this release reads format {FORMAT}"))),
        }
    }

    pub(super) fn accepts(&self, finding: &Finding) -> bool {
        self.accepted.iter().any(|entry| entry.is(finding))
    }

    /// Accepts all that a scan has found. An entry goes only once each of its tests has passed without it.
    pub fn updated(&self, scan: &Scan) -> Baseline {
        let has_passed = |test: &String| scan.rows.iter().any(|row| row.test == *test && row.outcome.is_settled());
        let mut accepted = self.accepted.clone();
        accepted.retain(|entry| {
            scan.findings.iter().any(|it| entry.is(it)) || !entry.tests.iter().all(has_passed) || entry.tests.is_empty()
        });
        for finding @ Finding { outcome, name, tests, .. } in &scan.findings {
            match accepted.iter_mut().find(|entry| entry.is(finding)) {
                Some(entry) => entry.tests.clone_from(tests),
                None => accepted.push(Accepted {
                    outcome: *outcome,
                    name: name.clone(),
                    tests: tests.clone(),
                    remarks: Default::default(),
                }),
            }
        }
        accepted.sort_by(|a, b| (a.outcome, &a.name).cmp(&(b.outcome, &b.name)));
        Baseline { format: FORMAT, accepted }
    }
}
