// expect: outcomes
// outcome: 1 1
// outcome: 1 2
// outcome: null 1
// outcome: null 2
// why: the whole put can come before size
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class PutThenSize {
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var m = new ConcurrentHashMap<Integer, Integer>(); m.put(5, 5);
        go(() -> m.put(1, 1));
        System.out.print(m.get(1) + " " + m.size());
    }
}
