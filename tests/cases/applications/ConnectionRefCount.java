// expect: assertion
// why: retain revives a connection that release has already closed.
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

public class ConnectionRefCount {
    static final AtomicIntegerFieldUpdater<ConnectionRefCount> REFS =
            AtomicIntegerFieldUpdater.newUpdater(ConnectionRefCount.class, "refs");

    volatile int refs = 1;
    volatile boolean closed;

    boolean retain() {
        if (refs == 0) return false;
        REFS.incrementAndGet(this);
        return true;
    }

    void release() {
        if (REFS.decrementAndGet(this) == 0) closed = true;
    }

    public static void main(String[] args) throws Exception {
        ConnectionRefCount connection = new ConnectionRefCount();
        new Thread(connection::release).start();
        if (connection.retain()) {
            assert !connection.closed; // <- here
        }
    }
}
