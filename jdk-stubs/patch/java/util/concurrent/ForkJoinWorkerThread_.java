package patch.java.util.concurrent;

import bogorvm.runtime.Pool;
import java.util.concurrent.ForkJoinPool;

public final class ForkJoinWorkerThread_ {
    /** The worker from which it stole the task that it is running. */
    public Thread $victim;
    private ForkJoinPool pool;

    private ForkJoinWorkerThread_() { }

    int getPoolIndex$model() {
        return Pool.of(pool).enlist((Thread) (Object) this);
    }
}
