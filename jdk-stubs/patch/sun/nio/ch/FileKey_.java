package patch.sun.nio.ch;

import bogorvm.runtime.files.Node;
import java.io.IOException;
import patch.java.io.FileDescriptor_;

final class FileKey_ {
    private long st_dev;
    private long st_ino;

    private FileKey_() { }

    /** Older releases fill in the key, and newer ones an array. */
    void init(FileDescriptor_ descriptor) throws IOException {
        Node node = descriptor.file().node;
        st_dev = node.device();
        st_ino = node.number();
    }

    static void init(FileDescriptor_ descriptor, long[] key) throws IOException {
        Node node = descriptor.file().node;
        key[0] = node.device();
        key[1] = node.number();
    }
}
