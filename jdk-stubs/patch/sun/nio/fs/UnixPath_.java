package patch.sun.nio.fs;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

final class UnixPath_ {
    private UnixPath_() { }

    static native UnixPath_ toUnixPath(Path path);

    native byte[] getByteArrayForSysCalls();

    native byte[] asByteArray();

    /** What the disk is asked for. */
    String onDisk() {
        return new String(getByteArrayForSysCalls(), StandardCharsets.UTF_8);
    }
}
