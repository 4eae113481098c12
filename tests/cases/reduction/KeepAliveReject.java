// expect: exception java.util.concurrent.RejectedExecutionException
// why: the worker has timed out but still counts
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class KeepAliveReject {
    public static void main(String[] args) throws Exception {
        var p = new ThreadPoolExecutor(0, 1, 3, SECONDS, new SynchronousQueue<>());
        p.execute(() -> {}); Thread.sleep(3000);
        try { p.execute(() -> {}); } finally { p.shutdown(); }
    }
}
