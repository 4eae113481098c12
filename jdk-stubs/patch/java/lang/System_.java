package patch.java.lang;

import bogorvm.runtime.Console;
import bogorvm.runtime.Logging;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

public final class System_ {
    static InputStream in;
    static PrintStream out;
    static PrintStream err;

    private System_() { }

    public static native void initPhase1();

    static PrintStream newPrintStream(FileOutputStream file, String encoding) {
        return Console.open();
    }

    static PrintStream newPrintStream(OutputStream file, String encoding) {
        return Console.open();
    }

    static void setIn0(InputStream stream) {
        in = stream;
    }

    static void setOut0(PrintStream stream) {
        out = stream;
    }

    static void setErr0(PrintStream stream) {
        Logging.noteNewErrorStream();
        err = stream;
    }
}
