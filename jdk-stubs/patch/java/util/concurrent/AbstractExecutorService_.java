package patch.java.util.concurrent;

import bogorvm.runtime.Pool;
import java.util.concurrent.ForkJoinPool;

public final class AbstractExecutorService_ {
    private AbstractExecutorService_(int unused) { }

    /** Every constructor of a fork/join pool comes through here first. */
    public final void $init() {
        if ((Object) this instanceof ForkJoinPool pool) {
            ((ForkJoinPool_) (Object) pool).$model = new Pool(pool);
        }
    }
}
