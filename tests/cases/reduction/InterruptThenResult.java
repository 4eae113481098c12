// expect: exception java.lang.InterruptedException
// why: get can see the interrupt before the result is set
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class InterruptThenResult {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        var f = new FutureTask<>(() -> { main.interrupt(); return 1; });
        new Thread(f).start();
        f.get();
    }
}
