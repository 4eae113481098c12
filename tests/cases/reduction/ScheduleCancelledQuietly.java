// expect: assertion
// why: a shutdown between the check and the add cancels the task
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ScheduleCancelledQuietly {
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
        go(p::shutdown);
        assert !p.submit(() -> {}).isCancelled();
    }
}
