// expect: assertion
// why: shutdown can interrupt the worker before it looks at the run state, and the flag stays
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class TerminatedInterrupted {
    public static void main(String[] args) throws Exception {
        var p = new ThreadPoolExecutor(1, 1, 0, SECONDS, new LinkedBlockingQueue<>()) {
            @Override protected void terminated() { assert !Thread.interrupted(); }
        };
        p.submit(() -> {}).get();
        p.shutdown();
    }
}
