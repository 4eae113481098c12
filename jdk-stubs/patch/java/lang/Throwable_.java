package patch.java.lang;

import bogorvm.runtime.Console;
import java.io.PrintStream;

public final class Throwable_ {
    public String detailMessage;

    private Throwable_() { }

    static final class WrappedPrintStream {
        PrintStream printStream;

        native Object lock$original();

        /** A stack trace is printed with the stream locked, while it calls the program's getMessage. */
        Object lock() {
            return printStream instanceof Console console ? console.lock() : lock$original();
        }
    }
}
