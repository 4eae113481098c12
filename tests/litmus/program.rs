//! Small programs of reads, writes, updates, fences and locks on two or three variables.

use fastrand::Rng;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Plain,
    Opaque,
    Acquire,
    Release,
    Volatile,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Read,
    Write(i32),
    Add(i32),
    /// Writes the second if it finds the first.
    Exchange(i32, i32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operation {
    Access {
        variable: usize,
        action: Action,
        mode: Mode,
    },
    /// A volatile one is a full fence.
    Fence(Mode),
    Lock,
    Unlock,
}

pub struct Litmus {
    pub seed: u64,
    pub variables: usize,
    pub threads: Vec<Vec<Operation>>,
}

impl Litmus {
    pub fn generate(seed: u64) -> Litmus {
        let random = &mut Rng::with_seed(seed);
        let sizes: &[usize] = random
            .choice([&[2, 2][..], &[2, 2], &[2, 3], &[3, 3], &[1, 2, 2], &[2, 2, 2], &[1, 1, 2, 2], &[4, 2]])
            .unwrap();
        let variables = random.choice([1, 2, 2, 2, 2, 3]).unwrap();
        // Most programs keep to few strengths, since the shapes that tell them apart need all their accesses to fit.
        let strengths: &[u8] =
            random.choice([&[0][..], &[1], &[2], &[0, 2], &[1, 2], &[2, 3], &[0, 3], &[0, 1, 2, 3]]).unwrap();
        let (has_fences, has_lock, repeats_values) = (random.u8(..3) == 0, random.u8(..6) == 0, random.u8(..8) == 0);
        let mut values = (1..).map(|value| if repeats_values { 1 } else { value });
        let mut thread = |size: usize| {
            let (mut operations, first) = (Vec::new(), random.usize(..variables));
            for position in 0..size {
                if has_fences && position == 1 && sizes.len() < 4 {
                    operations
                        .push(Operation::Fence(random.choice([Mode::Acquire, Mode::Release, Mode::Volatile]).unwrap()));
                }
                let variable =
                    if random.u8(..4) == 0 { random.usize(..variables) } else { (first + position) % variables };
                let access = access(random, variable, strengths, values.next().unwrap());
                let is_locked = has_lock && sizes.len() == 2 && position == size / 2;
                operations.extend(if is_locked {
                    vec![Operation::Lock, access, Operation::Unlock]
                } else {
                    vec![access]
                });
            }
            operations
        };
        Litmus { seed, variables, threads: sizes.iter().map(|&size| thread(size)).collect() }
    }

    pub fn class(&self) -> String {
        format!("Litmus{}", self.seed)
    }

    /// Whether every thread reads before it writes, which the model never takes the other way round.
    pub fn may_buffer_loads(&self) -> bool {
        let is = |operation: &Operation, wanted: fn(Action) -> bool| matches!(*operation, Operation::Access { action, .. } if wanted(action));
        self.threads.iter().all(|thread| {
            let later = thread.iter().skip_while(|it| !is(it, |action| !matches!(action, Action::Write(_)))).skip(1);
            later.into_iter().any(|it| is(it, |action| action != Action::Read))
        })
    }

    /// It prints what each read has seen, in the order of the source, and then each variable.
    pub fn source(&self) -> String {
        let (class, in_array) = (self.class(), self.seed.is_multiple_of(3));
        let place = |variable| if in_array { format!("cells[{variable}]") } else { format!("v{variable}") };
        let (mut registers, mut cases) = (Vec::new(), String::new());
        for (number, thread) in self.threads.iter().enumerate() {
            cases += &format!("            case {number} -> {{");
            for &operation in thread {
                cases += " ";
                if matches!(operation, Operation::Access { action, .. } if !matches!(action, Action::Write(_))) {
                    registers.push(format!("r{}", registers.len()));
                    cases += &format!("{} = (int) ", registers[registers.len() - 1]);
                }
                cases += &statement(operation, in_array, place);
            }
            cases += " }\n";
        }
        let shown: Vec<String> = registers.iter().cloned().chain((0..self.variables).map(place)).collect();
        let (fields, shown, threads) = (
            registers.iter().map(|it| format!(", {it}")).collect::<String>(),
            shown.join(" + \" \" + "),
            self.threads.len(),
        );
        format!(
            r#"import java.lang.invoke.*;

public class {class} implements java.util.function.IntConsumer {{
    static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(int[].class), V0 = of("v0"), V1 = of("v1"), V2 = of("v2");
    final int[] cells = new int[3];
    int v0, v1, v2{fields};

    static VarHandle of(String name) {{
        try {{ return MethodHandles.lookup().findVarHandle({class}.class, name, int.class); }} catch (Exception e) {{ throw new Error(e); }}
    }}

    public void accept(int thread) {{
        switch (thread) {{
{cases}        }}
    }}

    public String toString() {{ return "" + {shown}; }}

    public static void main(String[] args) throws Exception {{
        {class} it = new {class}();
        Thread[] threads = new Thread[{threads}];
        for (int i = 0; i < threads.length; i++) {{ int number = i; threads[i] = new Thread(() -> it.accept(number)); }}
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.print(it);
    }}
}}
"#
        )
    }
}

/// A strength is 0 for plain, 1 for opaque, 2 for acquire or release, and 3 for volatile.
fn access(random: &mut Rng, variable: usize, strengths: &[u8], value: i32) -> Operation {
    let action = match random.u8(..12) {
        0 => Action::Add(10 * value),
        1 => Action::Exchange(random.i32(0..2), value),
        2..7 => Action::Read,
        _ => Action::Write(value),
    };
    let mode = match (random.choice(strengths).unwrap(), action) {
        (3, _) => Mode::Volatile,
        (_, Action::Add(_) | Action::Exchange(..)) => random.choice([Mode::Acquire, Mode::Release]).unwrap(),
        (2, Action::Read) => Mode::Acquire,
        (2, _) => Mode::Release,
        (1, _) => Mode::Opaque,
        _ => Mode::Plain,
    };
    Operation::Access { variable, action, mode }
}

fn statement(operation: Operation, in_array: bool, place: impl Fn(usize) -> String) -> String {
    let (variable, action, mode) = match operation {
        Operation::Access { variable, action, mode } => (variable, action, mode),
        Operation::Fence(Mode::Acquire) => return "VarHandle.acquireFence();".to_owned(),
        Operation::Fence(Mode::Release) => return "VarHandle.releaseFence();".to_owned(),
        Operation::Fence(_) => return "VarHandle.fullFence();".to_owned(),
        Operation::Lock => return "synchronized (this) {".to_owned(),
        Operation::Unlock => return "}".to_owned(),
    };
    let (handle, at) = if in_array {
        ("CELLS".to_owned(), format!("cells, {variable}"))
    } else {
        (format!("V{variable}"), "this".to_owned())
    };
    let suffix = if mode == Mode::Volatile { String::new() } else { format!("{mode:?}") };
    match action {
        Action::Read if mode == Mode::Plain => format!("{};", place(variable)),
        Action::Write(value) if mode == Mode::Plain => format!("{} = {value};", place(variable)),
        Action::Read => format!("{handle}.get{mode:?}({at});"),
        Action::Write(value) => format!("{handle}.set{mode:?}({at}, {value});"),
        Action::Add(amount) => format!("{handle}.getAndAdd{suffix}({at}, {amount});"),
        Action::Exchange(old, new) => format!("{handle}.compareAndExchange{suffix}({at}, {old}, {new});"),
    }
}
