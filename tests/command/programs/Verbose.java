/** Fails with a message of a million characters, or with an argument only fills the common pool. */
public class Verbose {
    public static void main(String[] args) {
        if (args.length == 0) throw new IllegalStateException("x".repeat(1_000_000));
        var pool = java.util.concurrent.ForkJoinPool.commonPool();
        var first = pool.submit(() -> { });
        pool.submit(() -> { }).join();
        first.join();
    }
}
