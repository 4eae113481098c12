package bogorvm.runtime;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/** System.out and System.err. The JDK's streams keep buffers, whose stale content would tell equal states apart. */
public final class Console extends PrintStream {
    private static int opened;

    private int descriptor;
    private Console lock;
    /** Stands for the waiting at a lock that parks, or is null where the stream has a monitor. */
    private ReentrantLock turnstile;
    private boolean closed;
    private boolean failed;

    private Console(OutputStream unused) {
        super(unused);
    }

    /** The JDK opens standard output first, then standard error. */
    public static PrintStream open() {
        Console console = VM.allocate(Console.class);
        console.descriptor = ++opened;
        // From Java 19 to 23 the JDK's streams have a lock of their own, which the program cannot take.
        console.lock = VM.release() >= 19 && VM.release() <= 23 ? VM.allocate(Console.class) : console;
        console.turnstile = console.lock == console ? null : new ReentrantLock();
        return console;
    }

    /** What printing locks. */
    public Object lock() {
        return lock;
    }

    /** Waiting for the stream can use up a permit or leave one behind, and a pinned thread keeps its carrier meanwhile. */
    private void passTurnstile() {
        if (turnstile != null && (PoolSupport.parks() || VM.isPinned())) {
            turnstile.lock();
            turnstile.unlock();
        }
    }

    private void emit(Object textOrBytes) {
        passTurnstile();
        if (VM.locksConsole()) {
            synchronized (lock) {
                send(textOrBytes);
            }
        } else {
            send(textOrBytes);
        }
    }

    private void send(Object textOrBytes) {
        if (closed) {
            failed = true;
        } else if (textOrBytes instanceof String text) {
            VM.print(descriptor, text);
        } else {
            VM.write(descriptor, (byte[]) textOrBytes);
        }
    }

    @Override
    public PrintStream format(String format, Object... arguments) {
        return format(Locale.getDefault(Locale.Category.FORMAT), format, arguments);
    }

    @Override
    public PrintStream format(Locale locale, String format, Object... arguments) {
        if (!runsApplicationCode(arguments)) {
            emit(String.format(locale, format, arguments));
            return this;
        }
        // The JDK calls toString with the stream locked, which is a known way to deadlock.
        passTurnstile();
        synchronized (lock) {
            send(String.format(locale, format, arguments));
        }
        return this;
    }

    private static boolean runsApplicationCode(Object[] arguments) {
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            Object argument = arguments[i];
            boolean isValue = argument instanceof String || argument instanceof Number || argument instanceof Boolean
                    || argument instanceof Character;
            if (argument != null && (!isValue || VM.isApplicationClass(argument.getClass()))) {
                return true;
            }
        }
        return false;
    }

    /** Overrides a method of Java 18. */
    public Charset charset() {
        return StandardCharsets.UTF_8;
    }

    @Override
    public void write(int value) {
        emit(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        emit(Arrays.copyOfRange(bytes, offset, offset + length));
    }

    @Override
    public void flush() {
        passTurnstile();
        if (VM.locksConsole()) {
            synchronized (lock) {
                // Nothing is buffered, but the wait for the lock can be part of a deadlock.
            }
        }
        if (closed) {
            failed = true;
        }
    }

    @Override
    public void close() {
        synchronized (lock) {
            closed = true;
        }
    }

    @Override
    public boolean checkError() {
        if (!closed) {
            flush();
        }
        return failed;
    }

    @Override
    public void println() {
        emit("\n");
    }

    @Override
    public void print(boolean value) {
        emit(String.valueOf(value));
    }

    @Override
    public void println(boolean value) {
        emit(value + "\n");
    }

    @Override
    public void print(char value) {
        emit(String.valueOf(value));
    }

    @Override
    public void println(char value) {
        emit(value + "\n");
    }

    @Override
    public void print(int value) {
        emit(String.valueOf(value));
    }

    @Override
    public void println(int value) {
        emit(value + "\n");
    }

    @Override
    public void print(long value) {
        emit(String.valueOf(value));
    }

    @Override
    public void println(long value) {
        emit(value + "\n");
    }

    @Override
    public void print(float value) {
        emit(String.valueOf(value));
    }

    @Override
    public void println(float value) {
        emit(value + "\n");
    }

    @Override
    public void print(double value) {
        emit(String.valueOf(value));
    }

    @Override
    public void println(double value) {
        emit(value + "\n");
    }

    @Override
    public void print(Object value) {
        // Unlike println, the JDK's print fails if toString gives null.
        emit(Objects.requireNonNull(String.valueOf(value)));
    }

    @Override
    public void println(Object value) {
        emit(value + "\n");
    }

    @Override
    public void print(char[] value) {
        emit(String.valueOf(value));
    }

    @Override
    public void println(char[] value) {
        emit(String.valueOf(value) + "\n");
    }

    @Override
    public void print(String value) {
        emit(String.valueOf(value));
    }

    @Override
    public void println(String value) {
        emit(value + "\n");
    }
}
