package patch.java.util.logging;

import java.io.OutputStream;

public final class StreamHandler_ {
    public OutputStream output;

    private StreamHandler_() { }
}
