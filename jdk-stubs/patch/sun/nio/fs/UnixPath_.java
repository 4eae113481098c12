package patch.sun.nio.fs;

import java.nio.charset.StandardCharsets;

final class UnixPath_ {
    private UnixPath_() { }

    native byte[] getByteArrayForSysCalls();

    native byte[] asByteArray();

    /** What the disk is asked for. */
    String onDisk() {
        return new String(getByteArrayForSysCalls(), StandardCharsets.UTF_8);
    }
}
