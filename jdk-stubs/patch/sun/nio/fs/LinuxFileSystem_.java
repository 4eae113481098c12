package patch.sun.nio.fs;

import bogorvm.runtime.Library;
import bogorvm.runtime.VM;
import java.nio.file.WatchService;
import java.util.List;

final class LinuxFileSystem_ {
    private LinuxFileSystem_() { }

    public WatchService newWatchService() {
        throw VM.refuse("the program watches a folder for changes, and WatchService has no model");
    }

    List<UnixMountEntry_> getMountEntries(String table) {
        Library.assume("all files are on a tmpfs");
        return List.of(UnixMountEntry_.of("/", "rw"), UnixMountEntry_.of("/classpath", "ro"), UnixMountEntry_.of("/jdk", "ro"));
    }

    /** No file has extended attributes. */
    void copyNonPosixAttributes(int from, int to) { }

    int directCopy(int to, int from, long cancellation) throws UnixException_ {
        UnixNativeDispatcher_.transfer(to, from);
        return 0;
    }

    void bufferedCopy(int to, int from, long buffer, int size, long cancellation) throws UnixException_ {
        UnixNativeDispatcher_.transfer(to, from);
    }
}
