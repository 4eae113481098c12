// expect: verified
// why: The barrier keeps both halves in the same round.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

public class HeatGrid {
    static final double[] cells = {0, 100};
    static final double[] next = new double[2];

    public static void main(String[] args) throws Exception {
        CyclicBarrier round = new CyclicBarrier(2, () -> System.arraycopy(next, 0, cells, 0, 2));
        List<Thread> halves = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            int cell = i;
            halves.add(new Thread(() -> {
                try {
                    for (int step = 0; step < 2; step++) {
                        next[cell] = 0.75 * cells[cell] + 0.25 * cells[1 - cell];
                        round.await();
                    }
                } catch (InterruptedException | BrokenBarrierException e) {
                    throw new IllegalStateException(e);
                }
            }));
        }
        halves.forEach(Thread::start);
        for (Thread half : halves) half.join();
        assert cells[0] == 37.5 && cells[1] == 62.5;
    }
}
