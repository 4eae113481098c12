// expect: verified
import java.lang.ref.Cleaner;
import java.util.concurrent.CountDownLatch;

/** A cleaner's action runs after a collection, in another thread, even if nothing refers to the Cleaner. */
public class CleanerRunsElsewhere {
    static Thread cleanedBy;

    public static void main(String[] args) throws Exception {
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), () -> {
            cleanedBy = Thread.currentThread();
            cleaned.countDown();
        });
        System.gc();
        cleaned.await();
        assert cleanedBy != Thread.currentThread() && cleanedBy.isDaemon();
    }
}
