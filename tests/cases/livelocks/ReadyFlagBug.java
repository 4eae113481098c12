// expect: livelock
// flags: --livelocks
// why: a loader that finds the cache warm ends without setting the flag that main spins on.

public class ReadyFlagBug {
    static volatile boolean cached;
    static volatile boolean ready;

    static void load() {
        if (!cached) {
            cached = true;
            ready = true;
        }
    }

    public static void main(String[] args) {
        new Thread(ReadyFlagBug::load).start();
        cached = true;
        while (!ready) {
            Thread.onSpinWait();
        }
    }
}
