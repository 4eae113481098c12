// expect: exception java.lang.InterruptedException
// why: the flag is set before the result is
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class SelfInterruptedGet {
    static volatile boolean f;
    public static void main(String[] args) throws Exception {
        var t = new FutureTask<>(() -> { f = true; return 1; }); new Thread(t).start();
        if (f) { Thread.currentThread().interrupt(); t.get(); }
    }
}
