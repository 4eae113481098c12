//! What a report says besides its verdict: why the real locks ran, and what an incomplete search has covered.

use std::sync::atomic::Ordering;

use bogorvm_base::wording::{count, dotted};
use bogorvm_engine::limit::Limit;
use bogorvm_frontend::program::code::Op;
use bogorvm_options::Request;
use bogorvm_report::{Report, Verdict};

use crate::facts::Feature;
use crate::vm::Vm;

/// For a VM that has halted because the models of locks will not do.
pub fn need_for_real_locks(vm: &Vm) -> String {
    let features = [
        (Feature::ThreadState, "asks for a live thread's state or stack"),
        (Feature::SeesInterrupts, "looks at another thread's interrupt flag or blocker"),
        (Feature::Carriers, "can pin all the carriers of its virtual threads"),
    ];
    let called = || {
        let frame = vm.state().threads.stack(vm.current).frames.last()?;
        let Op::Call { site, .. } = frame.code.ops[frame.pc as usize] else { return None };
        Some(format!("calls {}.{} in {}", dotted(site.member.class), site.member.name, frame.code.method))
    };
    let feature = features.into_iter().find(|(feature, _)| vm.facts.has(*feature)).map(|(_, words)| words.to_owned());
    let cause = feature.or_else(called).unwrap_or_else(|| "can tell them from their models".to_owned());
    format!("the JDK's own locks were run, which takes more states, because the program {cause}")
}

/// `growing` speaks of a variable that seems to count without end.
pub fn explain_incomplete(report: &mut Report, request: &Request, growing: Option<String>) {
    let (Verdict::Incomplete, Some(limit)) = (report.verdict, report.limit) else { return };
    let progress = &request.job.bounds.progress;
    let [bound, runs] = [&progress.covered_preemptions, &progress.ended_runs].map(|it| it.load(Ordering::Relaxed));
    let schedules = bound.checked_sub(1).map(|most| match most {
        0 => "every schedule without preemptions".to_owned(),
        _ => format!("every schedule with up to {}", count(most, "preemption")),
    });
    let runs = (runs > 0).then(|| format!("{} to the end", count(runs, "random run")));
    let covered: Vec<String> = schedules.into_iter().chain(runs).collect();
    let is_spent = matches!(limit, Limit::Time | Limit::Memory | Limit::States | Limit::Interrupted);
    if let Some(variable) = growing.filter(|_| is_spent) {
        report.notes.clear();
        report.notes.push(format!(
            "{variable}, so the states may never run out; if a loop counts without end, give it a bound"
        ));
    }
    if is_spent && !covered.is_empty() {
        report.notes.insert(0, format!("the search covered {}", covered.join(", and ")));
    }
}
