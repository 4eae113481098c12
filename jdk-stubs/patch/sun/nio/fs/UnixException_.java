package patch.sun.nio.fs;

import java.io.IOException;

public final class UnixException_ extends Exception {
    private static final long serialVersionUID = 0;

    public UnixException_(int errno) { }

    UnixException_(String message) { }

    public native int errno();

    native IOException asIOException(UnixPath_ path);
}
