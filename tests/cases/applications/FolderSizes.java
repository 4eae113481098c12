// expect: verified
// why: Forked halves are joined before they are added, and the pool ends.
import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.TimeUnit;

public class FolderSizes {
    @SuppressWarnings("serial")
    static final class Size extends RecursiveTask<Long> {
        private final long[] files;

        Size(long[] files) { this.files = files; }

        @Override protected Long compute() {
            if (files.length == 1) return files[0];
            Size left = new Size(Arrays.copyOfRange(files, 0, files.length / 2));
            Size right = new Size(Arrays.copyOfRange(files, files.length / 2, files.length));
            invokeAll(left, right);
            return left.join() + right.join();
        }
    }

    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(2);
        assert pool.submit(new Size(new long[] {1, 2, 3})).get() == 6;
        pool.shutdown();
        assert pool.awaitTermination(5, TimeUnit.SECONDS);
    }
}
