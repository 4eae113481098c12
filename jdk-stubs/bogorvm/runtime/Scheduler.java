package bogorvm.runtime;

import patch.java.util.concurrent.ForkJoinPool_;

/** The settings of the scheduler of virtual threads. As in the JDK, they are read when the first such thread is made. */
public final class Scheduler {
    private static final String PREFIX = "jdk.virtualThreadScheduler.";
    private static final int DEFAULT_POOL_SIZE = 256;
    private static final int LARGEST_POOL = 0x7FFF;

    /** A class initialiser could be run early, before the program has set the properties. */
    private static volatile long settings;

    private Scheduler() { }

    /** The parallelism, the largest pool size and the least number of runnable carriers, in 16 bits each from the lowest. */
    public static long settings() {
        VM.usesVirtualThreads();
        long known = settings;
        return known != 0 ? known : create();
    }

    private static synchronized long create() {
        long known = settings;
        if (known == 0) {
            // The JDK's scheduler is a fork/join pool. Making it uses up a pool number and fixes the common pool's settings.
            ForkJoinPool_.getAndAddPoolIds(1);
            int wanted = property("parallelism", Runtime.getRuntime().availableProcessors(), 1);
            int poolSize = property("maxPoolSize", Math.max(wanted, DEFAULT_POOL_SIZE), 1);
            int parallelism = Math.min(wanted, poolSize);
            long minRunnable = property("minRunnable", Math.max(parallelism / 2, 1), 0);
            known = minRunnable << 32 | poolSize << 16 | parallelism;
            settings = known;
        }
        return known;
    }

    private static int property(String name, int absent, int least) {
        String text = System.getProperty(PREFIX + name);
        try {
            int value = text == null ? absent : Integer.parseInt(text);
            if (value >= least) {
                return Math.min(value, LARGEST_POOL);
            }
        } catch (NumberFormatException notANumber) {
            // It is refused below.
        }
        throw VM.refuse("the value of the property " + PREFIX + name + " is not a size of a pool");
    }
}
