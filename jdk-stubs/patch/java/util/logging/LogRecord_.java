package patch.java.util.logging;

import bogorvm.runtime.Library;
import java.io.ObjectOutputStream;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Level;

/** During a search, a record has no time, number, thread or caller until the program is seen to ask for one. */
public final class LogRecord_ {
    private static AtomicLong globalSequenceNumber;

    private Level level;
    private String message;
    private boolean needToInferCaller;
    private long sequenceNumber;
    private int threadID;
    private long longThreadID;
    private Instant instant;

    private LogRecord_() { }

    native void writeObject$original(ObjectOutputStream out);

    public native String getSourceClassName$original();

    native String getSourceMethodName$original();

    final void $init(Level level, String message) {
        this.level = Objects.requireNonNull(level);
        this.message = message;
        needToInferCaller = true;
        if (Library.needsLogStamps()) {
            sequenceNumber = globalSequenceNumber.getAndIncrement();
            longThreadID = Thread.currentThread().getId();
            threadID = (int) longThreadID;
            instant = Instant.now();
        }
    }

    public long getSequenceNumber() {
        Library.observeLogStamps();
        return sequenceNumber;
    }

    public int getThreadID() {
        Library.observeLogStamps();
        return threadID;
    }

    public long getLongThreadID() {
        Library.observeLogStamps();
        return longThreadID;
    }

    public Instant getInstant() {
        Library.observeLogStamps();
        return instant;
    }

    public long getMillis() {
        Library.observeLogStamps();
        return instant.toEpochMilli();
    }

    public String getSourceClassName() {
        Library.observeLogStamps();
        return getSourceClassName$original();
    }

    public String getSourceMethodName() {
        Library.observeLogStamps();
        return getSourceMethodName$original();
    }

    void writeObject(ObjectOutputStream out) {
        Library.observeLogStamps();
        writeObject$original(out);
    }
}
