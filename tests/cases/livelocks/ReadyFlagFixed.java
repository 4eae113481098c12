// expect: verified
// flags: --livelocks
// why: the loader sets the flag on both paths, and a fair schedule lets it run.

public class ReadyFlagFixed {
    static volatile boolean cached;
    static volatile boolean ready;

    static void load() {
        if (!cached) {
            cached = true;
        }
        ready = true;
    }

    public static void main(String[] args) {
        new Thread(ReadyFlagFixed::load).start();
        cached = true;
        while (!ready) {
            Thread.onSpinWait();
        }
    }
}
