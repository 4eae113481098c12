//! Each way of handing data from one thread to another orders it if Java says so, and not otherwise.

use bogorvm::{Inputs, MemoryModel, Options, Program, Verdict};

use crate::differential::javac;

/// What is shared, what the writer does after its write, and what the reader does before its read. The reader is main, and may return.
type Handover = (&'static str, &'static str, &'static str);

const ORDERED: &[Handover] = &[
    ("", "", "writer.join();"),
    ("", "", "while (writer.isAlive()) Thread.yield();"),
    ("", "", "while (Thread.activeCount() > 1) Thread.yield();"),
    ("", "main.interrupt();", "while (!Thread.interrupted()) Thread.yield();"),
    ("", "main.interrupt();", "try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException e) { }"),
    ("", "LockSupport.unpark(main);", "LockSupport.park();"),
    ("volatile boolean it;", "it = true;", "if (!it) return;"),
    (
        "boolean it;",
        "synchronized (box) { it = true; box.notify(); }",
        "synchronized (box) { while (!it) box.wait(); }",
    ),
    (
        "Lock it = new ReentrantLock(); Condition c = it.newCondition(); boolean is;",
        "it.lock(); is = true; c.signal(); it.unlock();",
        "it.lock(); while (!is) c.await(); it.unlock();",
    ),
    (
        "ReadWriteLock it = new ReentrantReadWriteLock(); volatile int is;",
        "it.readLock().lock(); flag.setOpaque(1); it.readLock().unlock();",
        "if (flag.getOpaque() == 0) return; it.writeLock().lock();",
    ),
    (
        "ReadWriteLock it = new ReentrantReadWriteLock(); boolean is;",
        "it.writeLock().lock(); is = true; it.writeLock().unlock();",
        "it.readLock().lock(); boolean saw = is; it.readLock().unlock(); if (!saw) return;",
    ),
    (
        "StampedLock it = new StampedLock(); boolean is;",
        "long s = it.writeLock(); is = true; it.unlockWrite(s);",
        "long s = it.tryOptimisticRead(); boolean saw = is; if (!it.validate(s) || !saw) return;",
    ),
    ("Semaphore it = new Semaphore(0);", "it.release();", "it.acquire();"),
    ("Semaphore it = new Semaphore(0);", "it.release();", "if (it.availablePermits() == 0) return;"),
    ("CountDownLatch it = new CountDownLatch(1);", "it.countDown();", "it.await();"),
    ("CyclicBarrier it = new CyclicBarrier(2);", "it.await();", "it.await();"),
    ("Phaser it = new Phaser(1);", "it.arrive();", "it.awaitAdvance(0);"),
    ("Exchanger<Integer> it = new Exchanger<>();", "it.exchange(1);", "it.exchange(2);"),
    ("BlockingQueue<Integer> it = new ArrayBlockingQueue<>(1);", "it.put(1);", "it.take();"),
    ("BlockingQueue<Integer> it = new LinkedBlockingQueue<>();", "it.put(1);", "it.take();"),
    ("BlockingQueue<Integer> it = new SynchronousQueue<>();", "it.put(1);", "it.take();"),
    ("BlockingQueue<Integer> it = new LinkedTransferQueue<>();", "it.put(1);", "it.take();"),
    ("Queue<Integer> it = new ConcurrentLinkedQueue<>();", "it.add(1);", "if (it.poll() == null) return;"),
    ("Deque<Integer> it = new ConcurrentLinkedDeque<>();", "it.add(1);", "if (it.peekLast() == null) return;"),
    ("Map<Integer, Integer> it = new ConcurrentHashMap<>();", "it.put(1, 1);", "if (it.get(1) == null) return;"),
    ("Map<Integer, Integer> it = new ConcurrentSkipListMap<>();", "it.put(1, 1);", "if (it.get(1) == null) return;"),
    ("List<Integer> it = new CopyOnWriteArrayList<>();", "it.add(1);", "if (it.isEmpty()) return;"),
    ("List<Integer> it = Collections.synchronizedList(new ArrayList<>());", "it.add(1);", "if (it.isEmpty()) return;"),
    ("CompletableFuture<Integer> it = new CompletableFuture<>();", "it.complete(1);", "it.join();"),
    ("FutureTask<Integer> it = new FutureTask<>(() -> 1);", "it.run();", "it.get();"),
    (
        "ExecutorService it = Executors.newSingleThreadExecutor();",
        "it.submit(() -> { assert box.value == 1; }).get(); it.shutdown();",
        "it.awaitTermination(1, TimeUnit.DAYS);",
    ),
    ("", "ForkJoinPool.commonPool().submit(() -> { assert box.value == 1; }).get();", "writer.join();"),
    ("AtomicIntegerArray it = new AtomicIntegerArray(2);", "it.lazySet(1, 1);", "if (it.get(1) == 0) return;"),
    ("", "flag.incrementAndGet();", "if (!flag.compareAndSet(1, 2)) return;"),
    (
        "record Frozen(Box box) { } Frozen it;",
        "it = new Frozen(box);",
        "Frozen f = it; if (f == null) return; box = f.box;",
    ),
    ("Supplier<Box> it;", "Box b = box; it = () -> b;", "var s = it; if (s == null) return; box = s.get();"),
    ("List<Box> it;", "it = List.of(box, box, box);", "var l = it; if (l == null) return; box = l.get(2);"),
    (
        "Map<Integer, Box> it;",
        "var m = new ConcurrentHashMap<Integer, Box>(); m.put(1, box); it = m;",
        "var m = it; if (m == null) return; box = m.get(1);",
    ),
];

const UNORDERED: &[Handover] = &[
    ("", "", "Thread.sleep(60_000);"),
    ("", "", "new CountDownLatch(1).await(1, TimeUnit.MINUTES);"),
    ("boolean it;", "it = true;", "if (!it) return;"),
    ("boolean it;", "synchronized (new Object()) { it = true; }", "synchronized (new Object()) { if (!it) return; }"),
    ("boolean it;", "bogorvm.Verify.atomic(() -> { box.value = 1; it = true; });", "if (!it) return;"),
    ("volatile int it, other;", "it = 1; flag.setOpaque(1);", "if (flag.getOpaque() == 0) return; int saw = other;"),
    ("", "flag.setOpaque(1);", "if (flag.get() == 0) return;"),
    ("", "flag.set(1);", "if (flag.getOpaque() == 0) return;"),
    ("", "while (!flag.weakCompareAndSetAcquire(0, 1)) { }", "if (flag.get() == 0) return;"),
    ("", "flag.set(1);", "if (flag.getPlain() == 0) return;"),
    ("List<Integer> it = new ArrayList<>();", "it.add(1);", "if (it.isEmpty()) return;"),
    (
        "ReadWriteLock it = new ReentrantReadWriteLock();",
        "it.readLock().lock(); it.readLock().unlock(); flag.setOpaque(1);",
        "if (flag.getOpaque() == 0) return; it.readLock().lock();",
    ),
    (
        "record Frozen(Object other) { } Frozen it;",
        "it = new Frozen(new Object());",
        "Frozen f = it; if (f == null || f.other == null) return;",
    ),
];

/// With `has_race`, the variable is concerned from the start, through another object.
fn source(class: &str, (shared, writer, reader): Handover, has_race: bool) -> String {
    let race = if has_race { "decoy.value = 1;" } else { "" };
    format!(
        "import java.util.*; import java.util.function.*; import java.util.concurrent.*;
         import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*;
         public class {class} {{
             static class Box {{ int value; }}
             final AtomicInteger flag = new AtomicInteger();
             final Box decoy = new Box();
             {shared}
             void write(Box box, Thread main) throws Exception {{ {race} box.value = 1; {writer} }}
             void read(Box box, Thread writer) throws Exception {{ {race} {reader} assert box.value == 1; }}
             public static void main(String[] args) throws Exception {{
                 var it = new {class}(); var box = new Box(); var main = Thread.currentThread();
                 Thread writer = new Thread(() -> {{ try {{ it.write(box, main); }} catch (Exception e) {{ throw new Error(e); }} }});
                 writer.start();
                 it.read(box, writer);
             }}
         }}"
    )
}

fn assert_all(handovers: &[Handover], has_race: bool, expected: Verdict) {
    let class = |index| format!("Handover{index}");
    let sources: Vec<_> =
        handovers.iter().enumerate().map(|(at, &it)| (class(at), source(&class(at), it, has_race))).collect();
    let classes = javac::compile(sources.iter().map(|(class, source)| (&**class, &**source)));
    let program = Program::open(&Inputs { paths: vec![classes.path().to_owned()], ..Inputs::default() }).unwrap();
    let mut faults = Vec::new();
    for (index, handover) in handovers.iter().enumerate() {
        let mut options = Options::default();
        (options.main, options.memory_model) = (Some(class(index)), Some(MemoryModel::Java));
        let report = program.check(&options).unwrap();
        let shows = if expected == Verdict::Verified { "Java memory model, which took" } else { "(stale)" };
        if report.verdict() != expected || !report.to_string().contains(shows) {
            faults.push(format!("{handover:?}\n{report}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn what_java_orders_is_never_stale() {
    assert_all(ORDERED, true, Verdict::Verified);
}

#[test]
fn nothing_else_orders_anything() {
    assert_all(UNORDERED, false, Verdict::Violation);
}
