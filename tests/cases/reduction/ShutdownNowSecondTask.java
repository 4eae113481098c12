// expect: assertion
// why: shutdownNow can interrupt the worker once it has taken the second task
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ShutdownNowSecondTask {
    public static void main(String[] args) throws Exception {
        var p = Executors.newFixedThreadPool(1);
        p.submit(() -> {}).get();
        p.execute(() -> { assert !Thread.interrupted(); });
        p.shutdownNow();
    }
}
