//! The shared state and the helper classes that statements may mention. A program declares those that it uses.

pub struct Declaration {
    pub name: &'static str,
    /// A template, as for statements.
    pub java: &'static str,
    /// The `int` expressions that main prints at the end.
    pub shown: &'static [&'static str],
}

const fn declare(name: &'static str, java: &'static str, shown: &'static [&'static str]) -> Declaration {
    Declaration { name, java, shown }
}

/// What `$x` and `$y` can stand for.
pub const PLAIN: &[&str] = &["x", "y", "z", "box.f", "ints[0]", "ints[1]"];
/// What `$v` and `$w` can stand for.
pub const VOLATILE: &[&str] = &["v", "w", "box.g"];
/// What `$m` and `$n` can stand for. The JDK itself locks and notifies a `Thread`.
pub const LOCKS: &[&str] = &["lockA", "lockB", "lockC", "box", "Cell.class", "t1"];
/// What `$ref` can stand for: the ways for an object to escape.
pub const REFERENCES: &[&str] = &["ref", "volatileRef", "cells[0]", "box.next", "box.link"];

/// An entry may mention only those after it.
pub const DECLARATIONS: &[Declaration] = &[
    declare(
        "Late",
        "static class Late extends Thread { public void run() { System.out.write('0' + $v); $v = $k; System.out.write('l'); } }",
        &[],
    ),
    declare("Hook", "static class Hook extends Thread { public void run() { System.out.write('0' + $v); } }", &[]),
    declare("Derived", "static class Derived extends Writer { static int seen = $any; }", &[]),
    declare("Writer", "static class Writer { static int n = 1; static { $x = $k; $any = $k; } }", &[]),
    declare("Reader", "static class Reader { static final int seen = $any * 10 + $x; }", &[]),
    declare("Locker", "static class Locker { static int n; static { synchronized ($m) { n = ++$x; } } }", &[]),
    declare("Leaker", "static class Leaker { static Cell c = new Cell(); static { $ref = c; c.f = $k; } }", &[]),
    declare("Failer", "static class Failer { static int n = 6 / $any; }", &[]),
    declare("Ping", "static class Ping { static int n = Pong.n + 1; }", &[]),
    declare("Pong", "static class Pong { static int n = Ping.n + 2; }", &[]),
    declare("x", "static int x;", &["x"]),
    declare("y", "static int y;", &["y"]),
    declare("z", "static int z;", &["z"]),
    declare("v", "static volatile int v;", &["v"]),
    declare("w", "static volatile int w;", &["w"]),
    declare("wide", "static long wide;", &["(int) (wide >> 32)", "(int) wide"]),
    declare("ready", "static boolean ready;", &[]),
    declare("go", "static volatile boolean go;", &[]),
    declare("ints", "static final int[] ints = new int[2];", &["ints[0]", "ints[1]"]),
    declare("buffer", "static int[] buffer;", &["buffer == null ? 0 : buffer[0]"]),
    declare("box", "static final Cell box = new Cell();", &["Cell.sum(box)", "Cell.sum(box.link)"]),
    declare("ref", "static Cell ref;", &["Cell.sum(ref)"]),
    declare("volatileRef", "static volatile Cell volatileRef;", &["Cell.sum(volatileRef)"]),
    declare("cells", "static final Cell[] cells = new Cell[1];", &["Cell.sum(cells[0])"]),
    declare("lockA", "static final Object lockA = new Object();", &[]),
    declare("lockB", "static final Object lockB = new Object();", &[]),
    declare("lockC", "static Object lockC = new Object();", &[]),
    declare("mutex", "static final ReentrantLock mutex = new ReentrantLock($fair);", &[]),
    declare("changed", "static final Condition changed = mutex.newCondition();", &[]),
    declare("table", "static final ReadWriteLock table = new ReentrantReadWriteLock($fair);", &[]),
    declare("permits", "static final Semaphore permits = new Semaphore(1, $fair);", &["permits.availablePermits()"]),
    declare("latch", "static final CountDownLatch latch = new CountDownLatch(1);", &[]),
    declare("counter", "static final AtomicInteger counter = new AtomicInteger();", &["counter.get()"]),
    declare("slot", "static final AtomicReference<Cell> slot = new AtomicReference<>();", &["Cell.sum(slot.get())"]),
    declare("Cell", CELL, &[]),
];

const CELL: &str = "static class Cell implements Cloneable {
        int f; volatile int g; Cell next; volatile Cell link;
        synchronized int bump() { return ++f; }
        Cell copy() { try { return (Cell) clone(); } catch (CloneNotSupportedException e) { return null; } }
        static int sum(Cell c) { return c == null ? 0 : 100 * (1 + sum(c.next)) + 10 * c.f + c.g; }
    }";
