package patch.java.io;

import bogorvm.runtime.Library;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;

/** Reads the JDK's own data files, from memory. */
public final class FileInputStream_ {
    private ByteArrayInputStream $content;
    private int $length;

    private FileInputStream_() { }

    private ByteArrayInputStream content() {
        // Only a stream on a descriptor has not been opened by name.
        if ($content == null) {
            Library.refuseStandardInput();
        }
        return $content;
    }

    void open0(String path) {
        byte[] bytes = Library.readJdkFile(path);
        $content = new ByteArrayInputStream(bytes);
        $length = bytes.length;
    }

    int read0() {
        return content().read();
    }

    int readBytes(byte[] bytes, int offset, int length) {
        return length == 0 ? 0 : content().read(bytes, offset, length);
    }

    int available0() {
        return content().available();
    }

    long skip0(long count) {
        return content().skip(count);
    }

    long length0() {
        return $length;
    }

    long position0() {
        return $length - content().available();
    }

    boolean isRegularFile0(FileDescriptor descriptor) {
        return $content != null;
    }
}
