//! What generated threads do, by topic. `template` explains the placeholders.
//!
//! To cover another primitive, add a topic here, its variables to `declarations`, and its costly calls to `size`.

use crate::differential::synchronisers::{EXCLUSIVE, SHARED};

/// One statement, or several that belong together and each go to a different thread.
pub type Row = &'static [&'static str];

pub struct Topic {
    pub weight: usize,
    /// Rows that do not fail or block for ever, save by rare accident of their company.
    pub safe: &'static [Row],
    /// Rows that are violations, most of them in few schedules.
    pub risky: &'static [Row],
}

pub const TOPICS: &[&Topic] = &[
    &ACCESSES,
    &ARRAYS,
    &ESCAPES,
    &LOCKS,
    &WAITS,
    &INTERRUPTS,
    &LIFECYCLE,
    &INITIALISERS,
    &ATOMICS,
    &PARKING,
    &ENDS,
    &EXCLUSIVE,
    &SHARED,
];

/// What `$do` stands for. None blocks, so they are safe under any lock.
pub const SIMPLE: &[&str] =
    &["$x = $k;", "$any = $k;", "$v = $k;", "$any++;", "$x = $y + 1;", "$see $x;", "$see $any;", "$see $v;"];

pub const ACCESSES: Topic = Topic {
    weight: 4,
    safe: &[
        &["$do"],
        &["$any = $k;"],
        &["$see $any;"],
        &["$do $do"],
        &["if ($any == 0) { $do }"],
        &["if ($any != 0) { $do } else { $do }"],
        &["for (int $c = 0; $c < 2; $c++) { $do }"],
        &["Thread.yield(); $do"],
        &["wide += 0x100000001L;", "$see (int) wide;"],
        // Plain code after a volatile write or read must not share its step.
        &["$v = $k; $x = $k;", "if ($v != 0) { $see $x; }"],
        &["$see $v; $x = $k;", "$v = $k; $see $x;"],
        &["$see $v; $see $v;", "$v = $k; $maybe"],
        &["$x = $k; $v = $k;", "if ($v != 0) { $see $x; $x = $k; }"],
        &["$v = $k; $see $w;", "$w = $k; $see $v;"],
        &["$x = $k; $see $y;", "$y = $k; $see $x;"],
        // A value that lives only inside a step, and a race that only another race reveals.
        &["$x = $k; $x = $k;", "$see $x;"],
        &["$x = 1; $x = 2;", "if ($x == 1) { $y = $k; $y = $k; }", "$see $y;"],
        &["$x = 1; $x = 2; $see $y;", "if ($x == 1) { $y = $k; $y = $k; }"],
        // The field looks constant until a rare schedule writes it.
        &["$v = 1; $v = 2; $see $y; $see $y;", "if ($v == 1) { $y = $k; }"],
        &["$maybe $any = $k; $maybe", "while ($any == 0) { } $do"],
        &["$x = $k; go = true; $maybe", "while (!go) { Thread.yield(); } $see $x;"],
    ],
    risky: &[
        &["$v = 1; $x = 1;", "if ($v == 1) { assert $x != 0; }"],
        &["$any = 7; $any = $k;", "assert $any != 7;"],
        &["$any++;", "assert $any == $any;"],
        &["$x = 7; $y = 7;", "assert $x != 7 || $y == 7;"],
        &["$v = 7; $v = $k;", "$see 6 / ($v - 7);"],
        &["$do assert r % 10 < 2;", "$do $do"],
    ],
};

const ARRAYS: Topic = Topic {
    weight: 2,
    safe: &[
        &["ints[0] = $k; ints[1] = $k;"],
        &["$see ints[1]; $see ints[0];"],
        &["ints[$any & 1]++;"],
        &["System.arraycopy(ints, 0, ints, 1, 1);"],
        &["$maybe System.arraycopy(new int[] {$k, $k}, 0, ints, 0, 2);", "$see ints[0]; $see ints[1];"],
        &["int[] $c = new int[2]; System.arraycopy(ints, 0, $c, 0, 2); $see $c[0] + $c[1];", "ints[1]++; ints[0]++;"],
        &["$maybe int[] $c = ints.clone(); $see $c[0]; $see $c[1];", "ints[0] = $k; ints[1] = $k;"],
        &["$v = $k; $see ints.clone()[0];", "if ($v != 0) { ints[0] = $k; }"],
        &["Cell $c = box.copy(); $see $c.f; $see $c.g;", "box.f = $k; box.g = $k;"],
        &["int[] $c = {$k}; buffer = $c; $c[0] = $k;", "int[] $c = buffer; if ($c != null) { $see $c[0]; }"],
        // These publish a reference, and pick one up, without a store or a load in bytecode.
        &[
            "Cell $c = new Cell(); System.arraycopy(new Cell[] {$c}, 0, cells, 0, 1); $c.f = $k; $c.f = $k;",
            "Cell $c = cells[0]; if ($c != null) { $see $c.f; }",
        ],
        &[
            "Cell $c = new Cell(); cells[0] = $c; $c.f = $k;",
            "Cell $c = cells.clone()[0]; if ($c != null) { $see $c.f++; }",
        ],
    ],
    risky: &[
        &["ints[0] = 7; ints[1] = 7;", "int[] $c = ints.clone(); assert $c[0] != 7 || $c[1] == 7;"],
        &["System.arraycopy(new int[] {7}, 0, ints, 0, 1); ints[0] = 1;", "assert ints[0] != 7;"],
        &["$any = 2; $any = 1;", "$see ints[$any & 2];"],
    ],
};

const READ_CELL: &str = "Cell $d = $ref; if ($d != null) { $see $d.f; }";

const ESCAPES: Topic = Topic {
    weight: 4,
    safe: &[
        &[READ_CELL],
        &["Cell $d = $ref; if ($d != null) { $d.f++; }"],
        &["$ref = null;"],
        &["Cell $c = new Cell(); $c.f = $k; $ref = $c;", READ_CELL],
        &["Cell $c = new Cell(); $ref = $c; $c.f = $k; $c.f = $k;", READ_CELL],
        &["Cell $c = new Cell(); $ref = $c; $c.g = $k; $c.g = $k;", "Cell $d = $ref; if ($d != null) { $see $d.g; }"],
        &["Cell $c = new Cell(); $ref = $c; $see $c.f; $see $c.f;", "Cell $d = $ref; if ($d != null) { $d.f = $k; }"],
        // An object stays shared after the last shared path to it is cut.
        &["Cell $c = new Cell(); $ref = $c; $ref = null; $c.f = $k; $c.f = $k;", READ_CELL],
        // The same code meets a private object in one schedule and a shared one in another.
        &[
            "Cell $c = new Cell(); if ($any == 0) { $ref = $c; } $c.f = $k; $c.f = $k;",
            "$do Cell $d = $ref; if ($d != null) { $see $d.f; }",
        ],
        // Publication reaches along a chain, whether it is built before or after.
        &[
            "Cell $c = new Cell(), $d = new Cell(); $c.next = $d; $ref = $c; $d.f = $k; $d.f = $k;",
            "Cell $c = $ref; if ($c != null && ($c = $c.next) != null) { $see $c.f; }",
        ],
        &[
            "Cell $c = new Cell(), $d = new Cell(); $ref = $c; $c.link = $d; $d.f = $k; $d.f = $k;",
            "Cell $c = $ref; if ($c != null && ($c = $c.link) != null) { $see $c.f; }",
        ],
        &[
            "Cell $c = new Cell(); synchronized ($m) { $ref = $c; } $c.f = $k;",
            "Cell $c; synchronized ($m) { $c = $ref; } if ($c != null) { $see $c.f; }",
        ],
        // A lock that was taken while its object was private must hold once it escapes.
        &[
            "Cell $c = new Cell(); synchronized ($c) { $ref = $c; $c.f = $k; $do }",
            "Cell $c = $ref; if ($c != null) { synchronized ($c) { $see $c.f; $maybe } }",
        ],
        &["Cell $c = new Cell(); $ref = $c; $see $c.bump();", "Cell $c = $ref; if ($c != null) { $see $c.bump(); }"],
    ],
    risky: &[
        &["Cell $c = new Cell(); $ref = $c; $c.f = $k;", "Cell $c = $ref; assert $c == null || $c.f != 0;"],
        &["$ref = new Cell(); $ref = null;", "if ($ref != null) { $see $ref.f; }"],
        &[
            "Cell $c = new Cell(); synchronized ($c) { $ref = $c; synchronized ($m) { } }",
            "Cell $c = $ref; if ($c != null) { synchronized ($m) { $c.bump(); } }",
        ],
    ],
};

const LOCKS: Topic = Topic {
    weight: 4,
    safe: &[
        &["synchronized ($m) { $do $maybe }"],
        &["synchronized ($n) { $do }"],
        &["synchronized ($m) { $maybe synchronized ($n) { $do } $maybe }"],
        &["synchronized ($m) { synchronized ($m) { $do } $do }"],
        &["synchronized (new Object()) { $do }"],
        &["try { synchronized ($m) { $do $see 6 / $any; } } catch (ArithmeticException e) { $do }"],
        &["$see box.bump();", "$see box.bump();"],
        // Code after a release, and a second critical section, must not share the first one's step.
        &["synchronized ($m) { $x = $k; } $y = $k;", "synchronized ($m) { $see $x; } $see $y;"],
        &["synchronized ($m) { $x++; } synchronized ($m) { $x++; }", "synchronized ($m) { $see $x; }"],
        &["$v = $k; synchronized ($m) { $x = $k; }", "synchronized ($m) { $see $v; $see $x; }"],
        // A lock protects nothing from a thread that takes another or none.
        &["synchronized ($m) { $any = $k; $any = $k; }", "$see $any;"],
        &["synchronized ($m) { $x++; }", "synchronized ($n) { $x++; }"],
        &["synchronized ($m) { $x++; }", "synchronized ($m) { synchronized ($n) { $see $x; } }"],
        &["synchronized ($m) { $x = $k; }", "synchronized ($m) { $y = $x + 1; }", "synchronized ($m) { $see $y; }"],
    ],
    risky: &[
        &["synchronized ($m) { synchronized ($n) { $maybe } }", "synchronized ($n) { synchronized ($m) { } }"],
        &[
            "synchronized ($m) { $v = 7; synchronized ($n) { } }",
            "if ($v == 7) { synchronized ($n) { synchronized ($m) { } } }",
        ],
        &["synchronized ($m) { $x = 7; } synchronized ($m) { $x = 1; }", "synchronized ($m) { assert $x != 7; }"],
        &["synchronized ($m) { $x = 7; $x = 1; }", "synchronized ($n) { assert $x != 7; }"],
    ],
};

const AWAIT_READY: &str = "synchronized ($m) { try { while (!ready) { $m.wait(); } } $caught $maybe }";
const SIGNAL_READY: &str = "synchronized ($m) { ready = true; $m.notifyAll(); $maybe } $maybe";
const TAKE_TURN: &str = "synchronized ($m) { $x++; try { $m.wait(5000); } $caught $see $x++; }";

const WAITS: Topic = Topic {
    weight: 4,
    safe: &[
        &["synchronized ($m) { $m.notify(); $maybe }"],
        &["synchronized ($m) { $maybe try { $m.wait($ms); } $caught $do }"],
        &["try { Thread.sleep($ms); } $caught $do"],
        &[AWAIT_READY, SIGNAL_READY],
        &[AWAIT_READY, AWAIT_READY, SIGNAL_READY],
        // Either waiter may get the one notification.
        &[TAKE_TURN, TAKE_TURN, "synchronized ($m) { $see $x; $m.notify(); }"],
        &["$x = $k; synchronized ($m) { try { $m.wait($ms); } $caught $see $y; }", "$see $x; $y = $k;"],
        &[
            "synchronized ($m) { $x = $k; try { $m.wait($ms); } $caught $see $x; }",
            "synchronized ($m) { $see $x; $m.notify(); $x = $k; }",
        ],
        // A wait gives up every hold on its own lock, and none on any other.
        &["synchronized ($m) { synchronized ($m) { try { if (!ready) $m.wait(); } $caught } $do }", SIGNAL_READY],
        &["synchronized ($m) { synchronized ($n) { try { $n.wait($ms); } $caught } $do }", "synchronized ($n) { $do }"],
        &["try { Thread.sleep($ms); } $caught $x = $k;", "try { Thread.sleep($ms); } $caught $see $x;"],
        // A poller makes no progress, however many steps its round takes, so a long timeout still fires.
        &["synchronized ($m) { try { $m.wait($ms); } $caught } go = true;", "while (!go) { synchronized ($n) { } }"],
        &["try { Thread.sleep($ms); } $caught go = true;", "while (!go) { } $do"],
    ],
    risky: &[
        &["synchronized ($m) { try { $m.wait(); } $caught }", "synchronized ($m) { $m.notify(); }"],
        &[
            "if (!go) { synchronized ($m) { try { $m.wait(); } $caught } }",
            "go = true; synchronized ($m) { $m.notifyAll(); }",
        ],
        &[AWAIT_READY, AWAIT_READY, "synchronized ($m) { ready = true; $m.notify(); }"],
        &["synchronized ($m) { try { if (!ready) $m.wait($ms); } $caught assert ready; }", SIGNAL_READY],
        &["if ($any != 0) { $m.notify(); }", "$any = $k;"],
    ],
};

const INTERRUPTS: Topic = Topic {
    weight: 3,
    safe: &[
        &["$other.interrupt();"],
        &["$see (Thread.interrupted() ? 1 : 0);"],
        &["$see ($other.isInterrupted() ? 1 : 0);"],
        &["if (Thread.interrupted()) { $see $x; }", "$first.interrupt(); $x = $k;"],
        &["$x = $k; try { Thread.sleep($ms); } $caught $see $y;", "$see $x; $first.interrupt(); $y = $k;"],
        &["synchronized ($m) { try { $m.wait($ms); } $caught $maybe }", "$maybe $first.interrupt(); $maybe"],
        &[
            "synchronized ($m) { try { $m.wait($ms); } $caught } $see (Thread.interrupted() ? 1 : 0);",
            "synchronized ($m) { $m.notify(); } $first.interrupt();",
        ],
        &["try { $second.join($ms); } $caught $do", "$first.interrupt(); $maybe"],
        &["Thread.currentThread().interrupt(); Thread.interrupted();", "$see ($first.isInterrupted() ? 1 : 0);"],
    ],
    risky: &[
        &["if (Thread.interrupted()) { assert $x != 0; }", "$first.interrupt(); $x = $k;"],
        &["Thread.interrupted(); synchronized ($m) { try { $m.wait(); } $caught }", "$first.interrupt();"],
    ],
};

const LIFECYCLE: Topic = Topic {
    weight: 3,
    safe: &[
        &["try { $elder.join(); } $caught $do"],
        &["try { $other.join($ms); } $caught $do"],
        &["$see ($other.isAlive() ? 1 : 0);"],
        &["$see $other.getState().ordinal();"],
        &["synchronized ($other) { $do }"],
        // Once these are observed, a thread's end, and its waits for a lock, can be told from the code before them.
        &["$any = $k;", "$see $any; $see ($first.isAlive() ? 1 : 0);"],
        &["$any = $k;", "if (!$first.isAlive()) { $see $any; }"],
        &["$v = $k;", "$see $v; try { $first.join(1); } $caught $see ($first.isAlive() ? 1 : 0);"],
        &["synchronized ($m) { $do }", "synchronized ($m) { $see $first.getState().ordinal(); }"],
        &["$v = $k; try { Thread.sleep($ms); } $caught", "$see $v; $see $first.getState().ordinal();"],
        &["$v = $k;", "synchronized ($first) { $see $v; $see ($first.isAlive() ? 1 : 0); }"],
    ],
    risky: &[
        &["try { $second.join(); } $caught", "if ($any == 0) { try { $first.join(); } $caught }"],
        &["$v = 7;", "assert $v != 7 || !$first.isAlive();"],
        &["$x = 7;", "try { $first.join(1); } $caught assert $x == 7;"],
        &["synchronized ($m) { $maybe }", "synchronized ($m) { assert $first.getState() != Thread.State.BLOCKED; }"],
    ],
};

const INITIALISERS: Topic = Topic {
    weight: 3,
    safe: &[
        &["$see Reader.seen;"],
        &["$see Writer.n++;"],
        &["$see Writer.n; $maybe", "$see $x; $maybe"],
        &["$do $see Reader.seen;", "$do $see Reader.seen;"],
        &["$see Derived.seen;", "$maybe new Writer(); $see $x;"],
        &["$see Locker.n;", "synchronized ($m) { $x++; } $see Locker.n;"],
        &["$see Leaker.c.f;", READ_CELL],
        // Whoever comes first runs the initialiser, under whatever locks it holds.
        &["synchronized ($m) { $see Writer.n; }", "synchronized ($m) { $see $x; } $see Writer.n;"],
    ],
    risky: &[
        &["$see Ping.n;", "$see Pong.n;"],
        &["$see Locker.n;", "synchronized ($m) { $see Locker.n; }"],
        &["$see Failer.n;", "$do"],
        &["$see Writer.n;", "assert $x == $x;"],
    ],
};

const ATOMICS: Topic = Topic {
    weight: 3,
    safe: &[
        &["$see counter.incrementAndGet();"],
        &["$see counter.get();"],
        &["counter.set($k);"],
        &["$see counter.getAndSet($k);"],
        &["if (counter.compareAndSet(0, $k)) { $do }"],
        &["counter.set(counter.get() + 1);", "counter.getAndAdd(2);"],
        &["counter.lazySet($k); $x = $k;", "if (counter.get() != 0) { $see $x; }"],
        &["counter.compareAndSet(0, $k); $x = $k;", "if (!counter.compareAndSet(0, $k)) { $see $x; }"],
        &["$x = $k; counter.set($k);", "AtomicInteger $c = counter; while ($c.get() == 0) { } $see $x;"],
        &[
            "Cell $c = new Cell(); slot.compareAndSet(null, $c); $c.f = $k; $c.f = $k;",
            "Cell $c = slot.get(); if ($c != null) { $see $c.f; }",
        ],
        &[
            "Cell $c = new Cell(); slot.set($c); $c.f++;",
            "Cell $c = slot.getAndSet(null); if ($c != null) { $see $c.f++; }",
        ],
    ],
    risky: &[
        &["counter.set(7); counter.incrementAndGet();", "assert counter.get() != 7;"],
        &["if (counter.compareAndSet(0, 7)) { $x = $k; }", "if (counter.get() == 7) { assert $x != 0; }"],
        &["slot.set(new Cell()); slot.set(null);", "if (slot.get() != null) { $see slot.get().f; }"],
    ],
};

const PARKING: Topic = Topic {
    weight: 2,
    safe: &[
        &["LockSupport.unpark($other);"],
        &["LockSupport.parkNanos($ms * 1000000L); $do"],
        &["while (!go) { LockSupport.park(); } $do", "go = true; LockSupport.unpark($first); $do"],
        &["if (!go) { LockSupport.park(); } $see $x;", "go = true; $first.interrupt(); $x = $k;"],
        &["$y = $k; LockSupport.parkNanos($ms * 1000000L); $see $x;", "$see $y; LockSupport.unpark($first); $x = $k;"],
        &["LockSupport.unpark(Thread.currentThread()); $do LockSupport.park(); $do"],
    ],
    risky: &[
        // Permits do not add up.
        &["LockSupport.park(); LockSupport.park();", "LockSupport.unpark($first); LockSupport.unpark($first);"],
        &["while (!go) { LockSupport.park(); }", "LockSupport.unpark($first); go = true;"],
        &["LockSupport.parkNanos($ms * 1000000L); assert $x != 0;", "LockSupport.unpark($first); $x = $k;"],
    ],
};

/// Output, and the ends of a run that cut it short.
const ENDS: Topic = Topic {
    weight: 2,
    safe: &[
        &["System.out.write('0' + $any % 10); System.out.flush();"],
        &["System.out.print(\"p\"); $maybe"],
        &["$maybe System.out.write('a'); $maybe", "$maybe System.out.write('b'); $maybe"],
        &["if ($any != 0) { System.exit(0); }", "$any = $k;"],
        // Others can still run between an exit and the code before it.
        &["if ($y == 0) { $any = $k; System.exit(0); }", "System.out.write('0' + $any % 10); System.out.flush();"],
    ],
    risky: &[
        &["$any = 7; System.exit(0);", "assert $any != 7;"],
        &["synchronized ($m) { $x = 7; } System.exit(0);", "synchronized ($m) { assert $x != 7; }"],
        &["if ($any == 7) { System.exit(3); }", "$any = 7; $any = 1;"],
    ],
};

/// What a daemon does while main ends. These are too long to go with more than a simple statement.
pub const AT_EXIT: &[&str] = &[
    // Nobody else can reach the new thread, but the program waits for it only if it starts in time.
    "Thread $c = new Late(); $c.setDaemon(false); $v = $k; $c.start();",
    "Thread $c = new Late(); $c.setDaemon(false); synchronized ($m) { $v = $k; } $c.start();",
    "Thread $c = new Late(); $v = $k; $c.start();",
    "finish(t0); Thread $c = new Late(); $c.setDaemon(false); $c.start();",
    "$v = $k; finish(t0); System.out.write('j'); $v = $k;",
    "$v = $k; System.out.write(t0.isAlive() ? 'a' : 'e');",
    "try { Runtime.getRuntime().addShutdownHook(new Hook()); $v = $k; } catch (IllegalStateException e) { $v = 9; }",
];

pub const ADD_HOOK: &str = "Runtime.getRuntime().addShutdownHook(new Hook());";
