// expect: verified
// flags: --livelocks
// why: the put ends, and then the map is not empty
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class PutFalseLivelock {
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var m = new ConcurrentHashMap<Integer, Integer>();
        go(() -> m.put(1, 1));
        m.get(1);
        while (m.isEmpty()) Thread.onSpinWait();
    }
}
