// expect: assertion
// why: computeIfAbsent links the entry before it counts it
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ComputeBeforeCount {
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var m = new ConcurrentHashMap<Integer, Integer>();
        go(() -> m.computeIfAbsent(1, k -> 1));
        assert !m.containsKey(1) || !m.isEmpty();
    }
}
