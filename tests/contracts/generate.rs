//! Turns a seed into a small test of the kind that people write. The seed picks its first call, so that a run of consecutive
//! seeds tries every call, and chance picks the rest.

use fastrand::Rng;

use super::families::{ASIDES, FAMILIES, Family, POOL_CALLS, POOLS, TASKS, TIMED_CALLS};

const IMPORTS: &str =
    "import static java.util.concurrent.TimeUnit.*; import java.util.*; import java.util.concurrent.*;
import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*;";
/// Around the default patience of one second.
const MILLISECONDS: [u32; 5] = [100, 300, 600, 1200, 1500];

/// How main waits for threads that are alike. Only the first and the last hide which has ended first.
const JOINS: [&str; 5] = [
    "for (Thread each : all) each.join();",
    "all.get(0).join(); System.out.print(flag + \" \"); for (Thread each : all) each.join();",
    "all.get(1).join(); flag = 4; for (Thread each : all) each.join();",
    "all.get(2).join(); long seen = total; for (Thread each : all) each.join(); System.out.print(seen + \" \");",
    "flag = 4; for (Thread each : all) each.join();",
];

pub struct Sample {
    pub seed: u64,
    pub class: String,
    pub kind: &'static str,
    pub source: String,
}

#[derive(Clone, Copy)]
enum Plan {
    Threads(&'static Family, &'static str),
    Alike(&'static Family),
    Pool(&'static str),
    Timers(&'static str),
}

fn plans() -> Vec<Plan> {
    let mut plans = Vec::new();
    for family in FAMILIES {
        plans.extend(family.calls.iter().map(|call| Plan::Threads(family, call)));
        plans.extend(std::iter::repeat_n(Plan::Alike(family), if family.is_heavy { 0 } else { 4 }));
    }
    plans.extend(POOL_CALLS.iter().map(|call| Plan::Pool(call)));
    plans.extend(TIMED_CALLS.iter().chain(TIMED_CALLS).map(|call| Plan::Timers(call)));
    plans
}

/// So many consecutive seeds try every call.
pub fn period() -> u64 {
    plans().len() as u64
}

pub fn generate(seed: u64) -> Sample {
    let mut draft = Draft(Rng::with_seed(seed));
    let (kind, members, main) = match plans()[(seed % period()) as usize] {
        Plan::Threads(family, call) => draft.threads(family, call),
        Plan::Alike(family) => draft.alike(family),
        Plan::Pool(call) => draft.pool(call),
        Plan::Timers(call) => {
            let objects = &["CountDownLatch it = new CountDownLatch(1)"];
            draft.threads(
                &Family { name: "timers", objects, set_up: "", shown: &[], calls: TIMED_CALLS, is_heavy: false },
                call,
            )
        }
    };
    let class = format!("C{seed}");
    let source = format!(
        "{IMPORTS}
public class {class} {{
    static volatile int flag; static int plain; static Thread first; static long r0, r1, r2, total;
    static final {members};
    static long see(long r, Object value) {{ return 31 * r + String.valueOf(value).hashCode(); }}
    public static void main(String[] args) throws Exception {{
        if (args.length > 0) System.nanoTime();
        {main}
        if (args.length > 0) System.nanoTime();
        System.out.print(flag + \" \" + plain);
    }}
}}
"
    );
    Sample { seed, class, kind, source: draft.fill(&source) }
}

struct Draft(Rng);

type Parts = (&'static str, String, String);

impl Draft {
    fn pick(&mut self, among: &[&'static str]) -> &'static str {
        among[self.0.usize(..among.len())]
    }

    fn fill(&mut self, template: &str) -> String {
        let mut text = template.to_owned();
        for name in ["$task", "$k", "$n", "$ms", "$fair"] {
            while text.contains(name) {
                let value = match name {
                    "$task" => self.pick(TASKS).to_owned(),
                    "$ms" => MILLISECONDS[self.0.usize(..MILLISECONDS.len())].to_string(),
                    "$fair" => self.0.bool().to_string(),
                    _ => self.0.u8(1..=3).to_string(),
                };
                text = text.replacen(name, &value, 1);
            }
        }
        text
    }

    /// Statements that add what they see to `r`, a failure included.
    fn body(&mut self, mut calls: Vec<&'static str>) -> String {
        if self.0.u8(..3) == 0 {
            calls.insert(self.0.usize(..=calls.len()), self.pick(ASIDES));
        }
        let statement = |call: &&str| {
            let java = call.strip_prefix('=').map_or(call.to_string(), |value| format!("r = see(r, {value});"));
            format!(
                "\n            try {{ {java} }} catch (Exception e) {{ r = 31 * r + e.getClass().getName().length(); }}"
            )
        };
        format!("long r = 0; {}\n        ", calls.iter().map(statement).collect::<String>())
    }

    fn frame(&mut self, family: &Family, middle: String) -> Parts {
        let set_up = if self.0.bool() { family.set_up } else { "" };
        let shown = family.shown[..self.0.usize(..=family.shown.len())].iter();
        let shown: String = shown.map(|value| format!("System.out.print({value} + \" \"); ")).collect();
        (family.name, self.pick(family.objects).to_owned(), format!("{set_up}\n        {middle}\n        {shown}"))
    }

    fn threads(&mut self, family: &Family, first_call: &'static str) -> Parts {
        let count = if family.is_heavy { 2 } else { self.0.usize(2..=3) };
        let mut main = String::new();
        for index in 0..count {
            let mut calls = vec![if index == 0 { first_call } else { self.pick(family.calls) }];
            if count == 2 && self.0.bool() {
                calls.insert(self.0.usize(..2), self.pick(family.calls));
            }
            main += &format!("Thread t{index} = new Thread(() -> {{ {} r{index} = r; }});\n        ", self.body(calls));
        }
        let each = |call: &str| (0..count).map(|index| format!("t{index}.{call}(); ")).collect::<String>();
        main += &format!("first = t0; {}{}", each("start"), each("join"));
        self.frame(family, main + "System.out.print(r0 + \" \" + r1 + \" \" + r2 + \" \");")
    }

    fn alike(&mut self, family: &Family) -> Parts {
        let call = self.pick(family.calls);
        let body = self.body(vec![call]);
        let (early, late) = match self.0.bool() {
            true => ("all.get(i).start();", ""),
            false => ("", "for (Thread each : all) each.start();"),
        };
        let main = format!(
            "List<Thread> all = new ArrayList<>();
        for (int i = 0; i < 3; i++) {{
            int id = i / {};
            all.add(new Thread(() -> {{ {body} long mixed = (r + id) * (r + 7); synchronized (all) {{ total += mixed; }} }}));
            {early}
        }}
        {late} {} System.out.print(total + \" \");",
            self.0.u8(1..=3),
            self.pick(&JOINS)
        );
        let (_, members, main) = self.frame(family, main);
        ("alike threads", members, main)
    }

    fn pool(&mut self, first_call: &'static str) -> Parts {
        let pool = if first_call.contains("timer") { "Executors.newScheduledThreadPool(1)" } else { self.pick(POOLS) };
        let mut calls = vec![first_call];
        if self.0.bool() {
            calls.insert(self.0.usize(..2), self.pick(POOL_CALLS));
        }
        let main = format!(
            "Future<Integer> future = it.submit(() -> $task);
        {} it.shutdown();
        System.out.print(r + \" \" + it.awaitTermination(5, SECONDS) + \" \"); {}",
            self.body(calls),
            self.pick(&["", "", "System.out.print(((ThreadPoolExecutor) it).getCompletedTaskCount() + \" \");"])
        );
        ("pool", format!("ExecutorService it = {pool}"), main)
    }
}
