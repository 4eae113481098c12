// expect: outcomes
// outcome: 1
// outcome: 2
// outcome: 3
// why: main can initialise the class once the first thread has ended
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class InitBetweenJoins {
    static AtomicInteger n = new AtomicInteger();
    static class Holder { static final int SEEN = n.get(); }
    public static void main(String[] args) throws Exception {
        Thread[] ts = new Thread[3];
        for (int i = 0; i < 3; i++) (ts[i] = new Thread(() -> { if (n.incrementAndGet() == 3) { int x = Holder.SEEN; } })).start();
        ts[0].join(); int seen = Holder.SEEN; ts[1].join(); ts[2].join(); System.out.println(seen);
    }
}
