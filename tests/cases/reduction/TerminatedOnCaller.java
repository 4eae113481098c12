// expect: assertion
// why: the worker can leave before shutdown calls tryTerminate
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class TerminatedOnCaller {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        var p = new ThreadPoolExecutor(1, 1, 0, SECONDS, new LinkedBlockingQueue<>()) {
            @Override protected void terminated() { assert Thread.currentThread() != main; }
        };
        p.execute(() -> {});
        p.shutdown();
    }
}
