//! The XML format of Ant's and Surefire's test reports, which CI services read.

use std::io;

use bogorvm_base::escape::printable;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Kind, Report, Suite, Verdict};

type Xml = Writer<Vec<u8>>;

pub(crate) struct Case<'a> {
    pub class: &'a str,
    pub method: &'a str,
    pub seconds: f64,
    /// The element that marks a test which did not pass.
    pub mark: Option<&'static str>,
    pub kind: &'a str,
    pub message: String,
    /// It is printable already.
    pub text: String,
}

impl Suite {
    pub fn to_junit(&self) -> io::Result<Vec<u8>> {
        document(&self.0.iter().map(case).collect::<Vec<_>>())
    }
}

fn case(report: &Report) -> Case<'_> {
    let entry = report.entry.as_ref().map(|entry| (&*entry.class, &*entry.method));
    let (class, method) =
        report.test.as_ref().and_then(|test| test.split_once('#')).or(entry).unwrap_or(("bogorvm", "check"));
    let mark = match report.verdict {
        Verdict::Violation => Some("failure"),
        Verdict::Incomplete if report.accepted => None,
        Verdict::Incomplete | Verdict::Unsupported => Some("error"),
        Verdict::Skipped => Some("skipped"),
        Verdict::Verified => None,
    };
    let kind = match report.violation.as_ref().map(|violation| &violation.kind) {
        Some(Kind::Assertion(thrown) | Kind::Exception(thrown)) => &thrown.exception,
        Some(kind) => kind.name(),
        None => report.verdict.name(),
    };
    Case {
        class,
        method,
        seconds: report.stats.seconds,
        mark,
        kind,
        message: report.headline(),
        text: report.to_string(),
    }
}

/// The cases of a class stand together.
pub(crate) fn document(cases: &[Case]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let totals = totals(cases);
    xml.create_element("testsuites").with_attributes(borrowed(&totals)).write_inner_content(|xml| {
        cases.chunk_by(|a, b| a.class == b.class).try_for_each(|cases| write_class(xml, cases))
    })?;
    Ok(xml.into_inner())
}

fn borrowed<'a>(attributes: &'a [(&'a str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

fn totals(cases: &[Case]) -> [(&'static str, String); 5] {
    let marked = |element| cases.iter().filter(|case| case.mark == Some(element)).count().to_string();
    [
        ("tests", cases.len().to_string()),
        ("failures", marked("failure")),
        ("errors", marked("error")),
        ("skipped", marked("skipped")),
        ("time", format!("{:.3}", cases.iter().map(|case| case.seconds).sum::<f64>())),
    ]
}

fn write_class(xml: &mut Xml, cases: &[Case]) -> io::Result<()> {
    let (name, totals) = (printable(cases[0].class), totals(cases));
    let suite = xml.create_element("testsuite").with_attribute(("name", &*name)).with_attributes(borrowed(&totals));
    suite.write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case))).map(drop)
}

fn write_case(xml: &mut Xml, case: &Case) -> io::Result<()> {
    let attributes = [
        ("classname", printable(case.class)),
        ("name", printable(case.method)),
        ("time", format!("{:.3}", case.seconds)),
    ];
    let (kind, message) =
        (printable(case.kind), printable(&case.message.split_whitespace().collect::<Vec<_>>().join(" ")));
    let content = |xml: &mut Xml| {
        let element = match case.mark {
            Some("skipped") => xml.create_element("skipped").with_attribute(("message", &*message)),
            Some(mark) => xml.create_element(mark).with_attributes([("message", &*message), ("type", &*kind)]),
            None => xml.create_element("system-out"),
        };
        element.write_text_content(BytesText::new(&case.text)).map(drop)
    };
    xml.create_element("testcase").with_attributes(borrowed(&attributes)).write_inner_content(content).map(drop)
}
