// expect: deadlock
// why: the other thread reserves the only worker and then fails to add it, with the task of main in the queue
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ExecuteStrandsTask {
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = new ThreadPoolExecutor(1, 1, 0, SECONDS, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.DiscardPolicy());
        go(() -> p.execute(() -> {}));
        var f = p.submit(() -> {});
        p.shutdown();
        f.get();
    }
}
