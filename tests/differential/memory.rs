//! A generated program under the Java memory model.

use std::num::NonZero;

use bogorvm::{MemoryModel, Options, Program, Reduction};
use serde_json::Value;

const MAX_STATES: u64 = 10_000;

/// Runs another class's `main` after a weak compare-and-set, which changes nothing but calls for the second search.
pub const FORCER: (&str, &str) = (
    "Forcer",
    r#"public class Forcer {
        public static void main(String[] args) throws Exception {
            new java.util.concurrent.atomic.AtomicInteger().weakCompareAndSetVolatile(1, 1);
            var main = Class.forName(args[0]).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) new String[0]);
        }
    }"#,
);

/// If the program needs the second search, that has to agree with its twin. If not, making it must change nothing.
pub fn compare(
    program: &Program,
    class: &str,
    twin: Reduction,
    configure: impl Fn(&mut Options),
) -> Result<(), String> {
    let check = |apply: &dyn Fn(&mut Options)| {
        let mut options = Options::default();
        (options.main, options.jobs, options.outcomes) = (Some(class.to_owned()), NonZero::new(1), true);
        (options.memory_model, options.max_states) = (Some(MemoryModel::Java), Some(MAX_STATES));
        configure(&mut options);
        apply(&mut options);
        serde_json::to_value(program.check(&options).expect("a generated program is valid input")).unwrap()
    };
    let ours = check(&|_| {});
    let (what, other) = match ours["notes"].to_string().contains("has no data race") {
        _ if ours["verdict"] == "incomplete" => return Ok(()),
        true => (
            "a forced search",
            check(&|it| (it.main, it.arguments) = (Some(FORCER.0.to_owned()), vec![class.to_owned()])),
        ),
        false => ("its twin", check(&|it| it.reduction = twin)),
    };
    let findings = |report: &Value| {
        let races = report["races"].as_array().unwrap().iter().map(|race| &race["field"]).collect::<Vec<_>>();
        let details =
            (report["verdict"] == "verified").then(|| format!("{} with races on {races:?}", report["outcomes"]));
        format!("{} {}", report["verdict"], details.unwrap_or_default())
    };
    match other["verdict"] == "incomplete" || findings(&ours) == findings(&other) {
        true => Ok(()),
        false => Err(format!(
            "`--memory-model java` gives {}, and {what} {} {}",
            findings(&ours),
            findings(&other),
            other["notes"]
        )),
    }
}
