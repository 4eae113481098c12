package patch.sun.nio.fs;

import java.nio.charset.StandardCharsets;

final class UnixMountEntry_ {
    private byte[] name;
    private byte[] dir;
    private byte[] fstype;
    private byte[] opts;

    UnixMountEntry_() { }

    static UnixMountEntry_ of(String folder, String options) {
        UnixMountEntry_ entry = new UnixMountEntry_();
        entry.name = "tmpfs".getBytes(StandardCharsets.UTF_8);
        entry.fstype = entry.name;
        entry.dir = folder.getBytes(StandardCharsets.UTF_8);
        entry.opts = options.getBytes(StandardCharsets.UTF_8);
        return entry;
    }
}
