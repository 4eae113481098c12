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
    ("Semaphore it = new Semaphore(0);", "it.release();", "if (it.drainPermits() == 0) return;"),
    (
        "ReentrantLock it = new ReentrantLock();",
        "it.lock(); flag.setOpaque(1); it.unlock();",
        "if (flag.getOpaque() == 0 || it.isLocked()) return;",
    ),
    (
        "static class Holder { static final Thread BY = Thread.currentThread(); static void use() { } }",
        "Holder.use(); flag.setOpaque(1);",
        "if (flag.getOpaque() == 0) return; Holder.use();",
    ),
    (
        "int it;",
        "java.lang.invoke.VarHandle.releaseFence(); it = 1;",
        "if (it == 0) return; java.lang.invoke.VarHandle.acquireFence();",
    ),
    (
        "String it;",
        "it = new StringBuilder().append(12).append('x').toString();",
        "var s = it; assert s == null || s.equals(\"12x\"); writer.join();",
    ),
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

/// Each has the reader fail before it joins, on something that the JDK reads or writes for the program.
const STALE_THROUGH_THE_JDK: &[Handover] = &[
    ("StringBuilder it = new StringBuilder();", "it.append(1);", "Thread.sleep(60_000); assert it.length() == 1;"),
    ("char[] it;", "it = \"ab\".toCharArray();", "var s = it; assert s == null || s[0] == 'a';"),
    ("byte[] it;", "it = \"ab\".getBytes();", "var s = it; assert s == null || s[0] == 'a';"),
    (
        "List<Integer> it = new ArrayList<>(); boolean is;",
        "it.add(1); is = true;",
        "assert !is || (\"\" + it).length() == 3;",
    ),
    ("boolean is;", "is = true;", "assert !is || Box.class.getDeclaredField(\"value\").getInt(box) == 1;"),
    (
        "boolean is;",
        "is = true;",
        "var get = java.lang.invoke.MethodHandles.lookup().findGetter(Box.class, \"value\", int.class);
         try { if (is && (int) get.invokeExact(box) == 0) throw new Error(); } catch (Throwable e) { assert false; }",
    ),
    (
        "static class Entry { int x; } Map<Integer, Entry> it;",
        "var m = new ConcurrentHashMap<Integer, Entry>(); m.computeIfAbsent(1, k -> new Entry()).x = 1; it = m;",
        "var m = it; assert m == null || m.get(1).x == 1;",
    ),
    (
        "static class Twin implements Cloneable { int x = 1; Twin copy() throws Exception { return (Twin) clone(); } } Twin it = new Twin();",
        "it = it.copy();",
        "assert it.x == 1;",
    ),
    (
        "List<Integer> it = new ArrayList<>(); boolean is;",
        "new LinkedBlockingQueue<>(List.of(1)).drainTo(it); is = true;",
        "assert !is || it.size() == 1;",
    ),
    (
        "java.nio.ByteBuffer it;",
        "it = java.nio.ByteBuffer.allocate(8).putInt(0, 4);",
        "var b = it; assert b == null || b.capacity() == 8;",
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

#[test]
fn what_the_jdk_does_for_the_program_can_be_stale() {
    let joined = |&(shared, writer, reader): &Handover| (shared, writer, &*format!("{reader} writer.join();").leak());
    assert_all(&STALE_THROUGH_THE_JDK.iter().map(joined).collect::<Vec<_>>(), false, Verdict::Violation);
}
