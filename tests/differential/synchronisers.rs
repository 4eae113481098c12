//! Statements on the locks, conditions, semaphores and latches that the checker models.

use crate::differential::statements::Topic;

/// The variables of these statements. A program that has one is also checked with the JDK's own code for them.
pub const NAMES: &[&str] = &["mutex", "table", "permits", "latch"];

const AWAIT_READY: &str = "mutex.lock(); try { while (!ready) changed.await(); } $caught finally { mutex.unlock(); }";
const TAKE_TURN: &str = "mutex.lock(); try { $see (changed.await($ms, TimeUnit.MILLISECONDS) ? 1 : 0); $see $x++; } \
                         $caught finally { mutex.unlock(); }";
const COUNT_LOCKED: &str = "mutex.lock(); $see $x++; mutex.unlock();";
const READ: &str = "table.readLock().lock(); $see $x; table.readLock().unlock();";
const WRITE: &str = "table.writeLock().lock(); $x = $k; table.writeLock().unlock();";
const INTERRUPT: &str = "$maybe $first.interrupt();";

pub const EXCLUSIVE: Topic = Topic {
    weight: 3,
    safe: &[
        &["mutex.lock(); $do mutex.unlock(); $maybe"],
        &[COUNT_LOCKED, COUNT_LOCKED],
        &["mutex.lock(); mutex.lock(); $do mutex.unlock(); $see mutex.getHoldCount(); mutex.unlock();"],
        &["if (mutex.tryLock()) { $see $x++; mutex.unlock(); } else { $see $y; }", COUNT_LOCKED],
        &[
            "try { if (mutex.tryLock($ms, TimeUnit.MILLISECONDS)) { $see $x++; mutex.unlock(); } } $caught",
            COUNT_LOCKED,
        ],
        &["$see (mutex.isLocked() ? 1 : 0); $see $y;", "mutex.lock(); $y = $k; mutex.unlock();"],
        &[
            "try { mutex.lockInterruptibly(); $see $x; mutex.unlock(); } $caught",
            "mutex.lock(); $first.interrupt(); $x = $k; mutex.unlock();",
        ],
        &[AWAIT_READY, "mutex.lock(); ready = true; changed.signalAll(); $maybe mutex.unlock();"],
        &[TAKE_TURN, "mutex.lock(); changed.signal(); $see $x; mutex.unlock();"],
        &[TAKE_TURN, TAKE_TURN, "mutex.lock(); changed.signal(); mutex.unlock();"],
        &[TAKE_TURN, INTERRUPT],
        &[
            "mutex.lock(); try { changed.await(5, TimeUnit.SECONDS); } $caught mutex.unlock(); $see (Thread.interrupted() ? 1 : 0);",
            "mutex.lock(); $first.interrupt(); changed.signal(); mutex.unlock();",
        ],
    ],
    risky: &[
        &[
            "mutex.lock(); changed.awaitUninterruptibly(); mutex.unlock();",
            "mutex.lock(); changed.signal(); mutex.unlock();",
        ],
        &["mutex.lock(); if ($any == 0) { mutex.unlock(); }", "$any = $k; mutex.lock(); mutex.unlock();"],
        &["mutex.tryLock(); mutex.unlock();", COUNT_LOCKED],
        &["mutex.lock(); synchronized ($m) { } mutex.unlock();", "synchronized ($m) { mutex.lock(); mutex.unlock(); }"],
    ],
};

pub const SHARED: Topic = Topic {
    weight: 3,
    safe: &[
        &[READ, WRITE],
        &[READ, READ, WRITE],
        &[
            "table.writeLock().lock(); $x++; table.readLock().lock(); table.writeLock().unlock(); $see $x; table.readLock().unlock();",
            WRITE,
        ],
        &["if (table.readLock().tryLock()) { $see $x; table.readLock().unlock(); }", WRITE],
        &["if (table.writeLock().tryLock()) { $x = $k; table.writeLock().unlock(); }", READ],
        &["permits.acquireUninterruptibly(); $do permits.release();"],
        &[
            "permits.acquireUninterruptibly(); $see $x++; permits.release();",
            "permits.acquireUninterruptibly(); $x++; permits.release();",
        ],
        &["if (permits.tryAcquire()) { $do permits.release(); } $see permits.availablePermits();"],
        &["try { permits.acquire(2); $see $x; permits.release(2); } $caught", "$x = $k; permits.release(); $maybe"],
        &[
            "try { if (permits.tryAcquire(3, $ms, TimeUnit.MILLISECONDS)) { permits.release(3); $see 1; } } $caught",
            "permits.release(2);",
        ],
        &["try { latch.await(); $see $x; } $caught", "$x = $k; latch.countDown(); $maybe"],
        &[
            "try { $see (latch.await($ms, TimeUnit.MILLISECONDS) ? 1 : 0); } $caught",
            "$maybe latch.countDown(); $maybe",
        ],
        &["try { latch.await(5, TimeUnit.SECONDS); } $caught $see (int) latch.getCount();", INTERRUPT],
    ],
    risky: &[
        &["table.readLock().lock(); table.writeLock().lock();"],
        &[
            "permits.acquireUninterruptibly(); if ($any == 0) { permits.release(); }",
            "$any = $k; permits.acquireUninterruptibly();",
        ],
        &["try { latch.await(); } $caught", "if ($any == 0) { latch.countDown(); }", "$any = $k;"],
        // A reader that arrives after a writer has queued waits, although only readers hold the lock.
        &[
            "table.readLock().lock(); try { latch.await(); } $caught table.readLock().unlock();",
            "table.readLock().lock(); latch.countDown(); table.readLock().unlock();",
            WRITE,
        ],
    ],
};
