// expect: verified
// why: invokeAll returns only when all three files are counted, and the pool then ends.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

public class BatchImport {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        List<Callable<Integer>> jobs = new ArrayList<>();
        for (String file : List.of("a,b", "c", "d,e,f")) jobs.add(() -> file.split(",").length);
        int rows = 0;
        for (Future<Integer> done : pool.invokeAll(jobs)) rows += done.get();
        pool.shutdown();
        assert pool.awaitTermination(5, TimeUnit.SECONDS) && rows == 6;
    }
}
