// expect: livelock
// flags: --livelocks
// why: main can wake and find the queue full every time
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class PutStarves {
    static volatile boolean done;
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var q = new ArrayBlockingQueue<Integer>(1);
        q.add(0);
        go(() -> { while (!done) { q.poll(); q.offer(1); } });
        q.put(2);
        done = true;
    }
}
