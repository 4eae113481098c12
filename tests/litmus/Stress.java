import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Runs each named program of two threads often enough for the JIT, and prints a line with its outcomes. */
public class Stress {
    private static final int ROUNDS = 12, INSTANCES = 8192, STRIDE = 128, SPINS = 2000;

    public static void main(String[] classes) throws Exception {
        for (String name : classes) {
            Set<String> outcomes = new TreeSet<>();
            for (int round = 0; round < ROUNDS; round++) {
                IntConsumer[] instances = new IntConsumer[INSTANCES];
                var constructor = Class.forName(name).getConstructor();
                for (int i = 0; i < INSTANCES; i++) {
                    instances[i] = (IntConsumer) constructor.newInstance();
                }
                AtomicInteger arrivals = new AtomicInteger();
                Thread other = new Thread(() -> sweep(instances, 1, arrivals));
                other.start();
                sweep(instances, 0, arrivals);
                other.join();
                for (IntConsumer instance : instances) {
                    outcomes.add(instance.toString());
                }
            }
            System.out.println(String.join(",", outcomes));
        }
    }

    /** The threads wait for each other now and then, so that they keep meeting at the same instance. */
    private static void sweep(IntConsumer[] instances, int thread, AtomicInteger arrivals) {
        for (int start = 0; start < INSTANCES; start += STRIDE) {
            arrivals.incrementAndGet();
            for (int spins = 0; spins < SPINS && arrivals.get() < 2 * (start / STRIDE + 1); spins++) {
                Thread.onSpinWait();
            }
            for (int i = start; i < start + STRIDE; i++) {
                instances[i].accept(thread);
            }
        }
    }
}
