//! The part of a report that programs may rely on.

use std::fmt;

use crate::Verdict;

/// The result of a check. Serialising it gives the JSON report; displaying it, the text report.
#[derive(serde::Serialize)]
#[serde(transparent)]
pub struct Report(pub(crate) bogorvm_report::Report);

impl Report {
    pub fn verdict(&self) -> Verdict {
        self.0.verdict
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, out)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.0, out)
    }
}
