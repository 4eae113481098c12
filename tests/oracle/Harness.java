import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/**
 * Runs scenarios on a real JVM, with jitter, and notices when one hangs.
 *
 * <p>{@code Harness repeat RUNS SCENARIO...} runs each scenario up to RUNS times, and prints a line of class, count and
 * output for each distinct output. {@code Harness once SCENARIO} runs one as the whole program. A scenario is a class
 * name, followed by {@code +parks} if the jitter may park, and then by at most one of these:
 * <ul>
 * <li>{@code +loader}: each run needs fresh classes;
 * <li>{@code +reuseN}: its N threads may serve many runs;
 * <li>{@code +warm}: the first run, in which threads block each other as they load classes, counts only if it hangs.
 * </ul>
 *
 * <p>The output of a run that hangs ends in HANG, or in SPIN if it keeps a processor busy. The JVM then halts, because
 * the stuck threads may hold the common pool's workers or the carriers that later scenarios need.
 */
public final class Harness {
    /** A scenario whose runs take longer on average than these gets fewer runs. */
    private static final long CPU_NANOS_PER_RUN = 120_000, WALL_NANOS_PER_RUN = 400_000;
    private static final int FEWEST_RUNS = 5;
    /** Even where threads may be reused, one run in this many starts its own, as the checked program does. */
    private static final int FRESH_THREADS_EVERY = 32;

    private Harness() { }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("once")) {
            once(args[1]);
            return;
        }
        for (int i = 2; i < args.length; i++) {
            new Repeater(args[i], Integer.parseInt(args[1])).supervise();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void once(String scenario) throws Exception {
        // A scenario may count the threads of its own group.
        Thread watcher = new Thread(Thread.currentThread().getThreadGroup().getParent(), new ExitWatcher(), "watcher");
        watcher.setDaemon(true);
        watcher.start();
        Class<?> type = Class.forName(className(scenario));
        // Code that runs for the first time is slow, so only longer delays reorder it.
        type.getField("jitter").set(null, new Jitter(scenario.contains("+parks"), 32));
        type.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }

    private static String className(String scenario) {
        int end = scenario.indexOf('+');
        return end < 0 ? scenario : scenario.substring(0, end);
    }

    /** A new thread has neither. */
    private static void clearInterruptAndPermit() {
        Thread.interrupted();
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
    }

    private static void fail(Throwable fault) {
        fault.printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    private static long processCpuNanos() {
        return ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getProcessCpuTime();
    }

    private static final class ExitWatcher implements Runnable {
        @Override
        public void run() {
            // Most processes have ended by then, and never pay for the management classes.
            LockSupport.parkNanos(500_000_000);
            HangDetector detector = new HangDetector();
            String hang;
            do {
                LockSupport.parkNanos(HangDetector.INTERVAL_MILLIS * 1_000_000);
            } while ((hang = detector.sample()) == null);
            System.out.print(hang);
            Runtime.getRuntime().halt(0);
        }
    }

    /** Stands for the main thread of every run of one scenario. */
    private static final class Repeater extends Thread {
        private final String scenario;
        private final int runs;
        private final Map<String, Integer> outputs = new ConcurrentHashMap<>();
        private volatile Callable<?> current;
        private volatile int finished;
        private volatile boolean isOverBudget;

        Repeater(String scenario, int runs) {
            this.scenario = scenario;
            this.runs = runs;
        }

        @Override
        public void run() {
            Jitter jitter = new Jitter(scenario.contains("+parks"), 1);
            try {
                Class<?> type = Class.forName(className(scenario));
                int reuse = scenario.indexOf("+reuse");
                Team team = reuse < 0 ? null : new Team(type, Integer.parseInt(scenario.substring(reuse + 6)));
                while (finished < runs && !(isOverBudget && finished >= FEWEST_RUNS)) {
                    if (scenario.contains("+loader")) {
                        type = new FreshLoader(className(scenario)).loadClass(className(scenario));
                    }
                    type.getField("jitter").set(null, jitter);
                    jitter.beginRun();
                    clearInterruptAndPermit();
                    current = (Callable<?>) type.getConstructor().newInstance();
                    boolean reuses = team != null && finished % FRESH_THREADS_EVERY != 0;
                    outputs.merge((String) (reuses ? team.run(current) : current.call()), 1, Integer::sum);
                    if (finished == 0 && runs > 1 && scenario.contains("+warm")) {
                        outputs.clear();
                    }
                    finished++;
                }
            } catch (Exception | Error e) {
                fail(e);
            }
        }

        void supervise() {
            long cpuDeadline = processCpuNanos() + runs * CPU_NANOS_PER_RUN;
            long wallDeadline = System.nanoTime() + runs * WALL_NANOS_PER_RUN;
            start();
            HangDetector detector = null;
            String hang = null;
            // A join would take this thread's monitor, which the scenario may hold.
            for (int seen = -1; hang == null && isAlive(); ) {
                LockSupport.parkNanos(HangDetector.INTERVAL_MILLIS * 1_000_000);
                isOverBudget = processCpuNanos() > cpuDeadline || System.nanoTime() > wallDeadline;
                if (seen != finished) {
                    seen = finished;
                    detector = new HangDetector();
                } else {
                    hang = detector.sample();
                }
            }
            if (hang != null) {
                outputs.put(current + hang, 1);
            }
            outputs.forEach((output, count) -> System.out.println(className(scenario) + "\t" + count + "\t" + output));
            if (hang != null) {
                Runtime.getRuntime().halt(0);
            }
        }
    }

    /**
     * Runs a scenario's bodies on threads that serve many runs, since starting one costs several times a whole run.
     *
     * <p>Each such run is also a run of the program as written: one in which all threads start before any goes on, and
     * are slow to end. To keep that true, a thread that is idle yields, which shows in no flag, permit or state. Soon
     * it ends, and main joins it, so that a hang leaves no thread running.
     */
    private static final class Team {
        private static final long PATIENCE_NANOS = 3_000_000;
        private static final Object RESERVED = new Object(), ENDED = new Object();

        private final Class<?> type;
        private final Method body, finish, join;
        private final Worker[] workers;
        private final AtomicInteger absent = new AtomicInteger();

        Team(Class<?> type, int threads) throws ReflectiveOperationException {
            this.type = type;
            body = type.getMethod("body", int.class);
            finish = type.getMethod("finish");
            join = type.getMethod("join", Thread.class);
            workers = new Worker[threads - 1];
        }

        Object run(Object scenario) throws ReflectiveOperationException {
            type.getField("t0").set(scenario, Thread.currentThread());
            for (int i = 0; i < workers.length; i++) {
                if (workers[i] == null || !workers[i].work.compareAndSet(null, RESERVED)) {
                    workers[i] = new Worker(i + 1);
                    workers[i].start();
                }
                type.getField("t" + (i + 1)).set(scenario, workers[i]);
            }
            absent.set(workers.length + 1);
            for (Worker worker : workers) {
                worker.work.set(scenario);
            }
            takePart(scenario, 0);
            if (!awaitWorkers(scenario)) {
                for (Worker worker : workers) {
                    join.invoke(null, worker);
                }
            }
            return finish.invoke(scenario);
        }

        private boolean awaitWorkers(Object scenario) {
            long deadline = System.nanoTime() + PATIENCE_NANOS;
            for (Worker worker : workers) {
                while (worker.work.get() == scenario) {
                    if (System.nanoTime() > deadline) {
                        return false;
                    }
                    Thread.yield();
                }
            }
            return true;
        }

        /** No body may begin while another thread could still clear what it sends. */
        private void takePart(Object scenario, int thread) throws ReflectiveOperationException {
            clearInterruptAndPermit();
            absent.decrementAndGet();
            while (absent.get() > 0) {
                Thread.yield();
            }
            body.invoke(scenario, thread);
        }

        private final class Worker extends Thread {
            /** A scenario, RESERVED, ENDED, or null while it is idle. */
            final AtomicReference<Object> work = new AtomicReference<>(RESERVED);
            private final int number;

            Worker(int number) {
                this.number = number;
            }

            @Override
            public void run() {
                long deadline = System.nanoTime() + PATIENCE_NANOS;
                while (System.nanoTime() < deadline || !work.compareAndSet(null, ENDED)) {
                    Object scenario = work.get();
                    if (scenario == null || scenario == RESERVED) {
                        Thread.yield();
                        continue;
                    }
                    try {
                        takePart(scenario, number);
                    } catch (ReflectiveOperationException e) {
                        fail(e);
                    }
                    work.set(null);
                    deadline = System.nanoTime() + PATIENCE_NANOS;
                }
            }
        }
    }

    /**
     * Decides that a run will never end.
     *
     * <p>Thread.getState cannot tell: a thread that has been woken stays WAITING until it gets a processor, which on a
     * loaded machine may take any time. The kernel calls such a thread runnable. So a run hangs when no Java thread
     * has used any CPU time over many samples, at each of which the kernel had every other thread asleep. The samples
     * span over a hundred times the longest timeout of any scenario. Without /proc, they span ten seconds instead.
     */
    private static final class HangDetector {
        static final long INTERVAL_MILLIS = 20;
        private static final File TASKS = new File("/proc/self/task");
        private static final int STILL_SAMPLES = TASKS.isDirectory() ? 15 : 500;
        private static final long SPIN_CPU_NANOS = 4_000_000_000L;

        private final long cpuAtStart = processCpuNanos();
        private Map<Long, Long> cpuByThread = Map.of();
        private int stillSamples;

        /** Gives HANG, SPIN, or null if the run may yet end. */
        String sample() {
            Map<Long, Long> now = cpuOfOtherThreads();
            if (!now.equals(cpuByThread)) {
                cpuByThread = now;
                stillSamples = 0;
            } else if (stillSamples == STILL_SAMPLES) {
                return "HANG";
            } else if (othersAreAsleep()) {
                stillSamples++;
            }
            return processCpuNanos() - cpuAtStart > SPIN_CPU_NANOS ? "SPIN" : null;
        }

        private static Map<Long, Long> cpuOfOtherThreads() {
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            Map<Long, Long> times = new HashMap<>();
            for (long id : threads.getAllThreadIds()) {
                times.put(id, threads.getThreadCpuTime(id));
            }
            // Its replacement, threadId, is missing from Java 17.
            @SuppressWarnings("deprecation")
            long self = Thread.currentThread().getId();
            times.remove(self);
            return times;
        }

        private static boolean othersAreAsleep() {
            int awake = 0;
            for (File task : TASKS.isDirectory() ? TASKS.listFiles() : new File[0]) {
                try (InputStream in = new FileInputStream(new File(task, "stat"))) {
                    String stat = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                    awake += stat.startsWith(") S", stat.lastIndexOf(')')) ? 0 : 1;
                } catch (IOException e) {
                    // The thread has just ended, so it was not asleep.
                    return false;
                }
            }
            // The caller is one of them.
            return awake <= 1;
        }
    }

    /**
     * Delays a thread by a random time. It never touches an interrupt flag. It parks, which would use up a permit and
     * show in getState, only in scenarios that look at neither.
     */
    private static final class Jitter implements IntConsumer {
        private static final long ALIGN_NANOS = 150_000;

        private final boolean mayPark;
        private final int scale;
        private final AtomicInteger arrived = new AtomicInteger();
        private volatile boolean aligns, isTight;

        Jitter(boolean mayPark, int scale) {
            this.mayPark = mayPark;
            this.scale = scale;
            beginRun();
        }

        /** Narrow races need threads that start together and barely pause. Other orders need long pauses. */
        void beginRun() {
            int kind = ThreadLocalRandom.current().nextInt(4);
            aligns = kind != 0;
            isTight = kind >= 2 && scale == 1;
            arrived.set(0);
        }

        @Override
        public void accept(int threadsToAlign) {
            ThreadLocalRandom random = ThreadLocalRandom.current();
            if (threadsToAlign > 0) {
                arrived.incrementAndGet();
                long deadline = System.nanoTime() + ALIGN_NANOS * scale;
                while (aligns && arrived.get() < threadsToAlign && System.nanoTime() < deadline) {
                    Thread.yield();
                }
            } else if (isTight || random.nextInt(4) > 0) {
                long deadline = System.nanoTime() + scale * random.nextLong(1L << random.nextInt(6, isTight ? 12 : 15));
                while (System.nanoTime() < deadline) {
                    Thread.onSpinWait();
                }
            } else if (random.nextBoolean()) {
                Thread.yield();
            } else if (mayPark) {
                LockSupport.parkNanos(scale * random.nextLong(100_000));
            } else {
                long deadline = System.nanoTime() + scale * random.nextLong(100_000);
                while (System.nanoTime() < deadline) {
                    Thread.yield();
                }
            }
            // The checker assumes sequential consistency, so no write may pass into the next operation.
            VarHandle.fullFence();
        }
    }

    /** Defines a scenario's classes anew, so that their initialisers run again. */
    private static final class FreshLoader extends ClassLoader {
        private final String scenario;

        FreshLoader(String scenario) {
            this.scenario = scenario;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.equals(scenario) && !name.startsWith(scenario + "$")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            File file = new File(System.getProperty("java.class.path"), name + ".class");
            try (InputStream in = new FileInputStream(file)) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }
}
