// expect: assertion
// release: 21
// why: the executor counts its threads in a concurrent set, and runs have to get past that to reach the assertion
import java.util.concurrent.Executors;

public class ClosedExecutorLosesUpdate {
    static volatile int count;

    public static void main(String[] args) {
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            executor.submit(() -> count++);
            executor.submit(() -> count++);
        }
        assert count == 2;
    }
}
