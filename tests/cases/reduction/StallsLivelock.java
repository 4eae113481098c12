// expect: verified
// flags: --livelocks
// why: the loop needs a stall of 1.2 s, which is more than the patience
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class StallsLivelock {
    static volatile int stage;
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        go(() -> stage = 1);
        Thread.sleep(600); Thread.sleep(600);
        if (stage == 0) while (true) Thread.onSpinWait();
    }
}
