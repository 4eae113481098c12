package patch.java.io;

import bogorvm.runtime.Library;
import bogorvm.runtime.VM;
import bogorvm.runtime.files.Descriptors;
import bogorvm.runtime.files.OpenFile;
import java.io.IOException;
import java.io.SyncFailedException;

public final class FileDescriptor_ {
    public int fd;
    private boolean append;
    /** Null if it is closed, or one of the standard descriptors. */
    private OpenFile $file;

    public FileDescriptor_() { }

    /** All open files show one number. Numbering them would tell states apart by the order in which they were opened. */
    public void hold(OpenFile file) {
        $file = file;
        fd = Descriptors.FIRST;
        append = file.appends();
    }

    public OpenFile file() throws IOException {
        OpenFile file = $file;
        if (file != null) {
            return file;
        } else if (fd == 0) {
            Library.refuseStandardInput();
        } else if (fd == 1 || fd == 2) {
            throw VM.refuse("the program writes to a file descriptor, and only System.out and System.err have a model");
        }
        throw new IOException("Stream Closed");
    }

    public native void close() throws IOException;

    void close0() {
        fd = -1;
        $file = null;
    }

    public void sync() throws SyncFailedException {
        if (fd == -1) {
            throw new SyncFailedException("sync failed");
        }
    }
}
