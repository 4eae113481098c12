//! The reports of one command: that of a `main`, or one for each test.

use std::fmt::{self, Display, Formatter};

use bogorvm_base::escape::{printable, printable_json};
use bogorvm_base::wording::count;
use serde::{Serialize, Serializer};

use super::{Report, Verdict};

/// Never empty.
pub struct Suite(pub Vec<Report>);

impl Suite {
    pub fn to_json(&self) -> String {
        printable_json(&serde_json::to_string_pretty(self).expect("a report is plain data")) + "\n"
    }

    /// The report that decides the exit status. Of several that are as bad, the first.
    pub fn worst(&self) -> &Report {
        let goodness = |report: &&Report| match report.verdict {
            Verdict::Violation => 0,
            Verdict::Unsupported => 1,
            Verdict::Incomplete if !report.accepted => 2,
            Verdict::Incomplete => 3,
            Verdict::Verified => 4,
            Verdict::Skipped => 5,
        };
        self.0.iter().min_by_key(goodness).expect("a suite has a report")
    }
}

impl Serialize for Suite {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Layout<'a> {
            #[serde(flatten)]
            worst: &'a Report,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            tests: Vec<&'a Report>,
        }
        let tests = self.0.iter().filter(|report| report.test.is_some()).collect();
        Layout { worst: self.worst(), tests }.serialize(serializer)
    }
}

impl Display for Suite {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, report) in self.0.iter().enumerate() {
            write!(out, "{}{report}", if index == 0 { "" } else { "\n" })?;
        }
        let tests: Vec<_> = self.0.iter().filter_map(|report| Some((report.test.as_ref()?, report))).collect();
        if tests.len() < 2 {
            return Ok(());
        }
        let verified = tests.iter().filter(|(_, report)| report.verdict == Verdict::Verified).count();
        writeln!(out, "\n{verified} of {} verified", count(tests.len(), "test"))?;
        for (name, report) in tests.iter().filter(|(_, report)| report.verdict != Verdict::Verified) {
            let accepted = if report.accepted { " (accepted)" } else { "" };
            writeln!(out, "  {:11}  {}{accepted}", report.verdict.name(), printable(name))?;
        }
        Ok(())
    }
}
