// expect: assertion
// why: a writer picks the log just before it is swapped, and writes after the rotation has closed it.

public class RotatedLog {
    static volatile RotatedLog current = new RotatedLog();
    volatile boolean closed;

    static void write() {
        RotatedLog log = current;
        if (!log.closed) {
            log.append();
        }
    }

    synchronized void append() {
        assert !closed : "written after closing"; // <- here
    }

    synchronized void close() {
        closed = true;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 3; i++) {
            new Thread(RotatedLog::write).start();
        }
        RotatedLog old = current;
        current = new RotatedLog();
        old.close();
    }
}
