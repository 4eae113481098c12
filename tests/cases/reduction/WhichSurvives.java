// expect: outcomes
// outcome: pool-1-thread-1
// outcome: pool-1-thread-2
// why: the first worker can count the workers after the second is added, and then times out
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class WhichSurvives {
    public static void main(String[] args) throws Exception {
        var p = new ThreadPoolExecutor(1, 2, 3, SECONDS, new SynchronousQueue<>());
        Callable<String> name = () -> Thread.currentThread().getName();
        p.submit(name).get(); p.submit(name).get();
        Thread.sleep(10_000);
        System.out.print(p.submit(name).get());
        p.shutdown();
    }
}
