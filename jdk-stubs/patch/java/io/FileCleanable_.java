package patch.java.io;

import java.io.FileDescriptor;

final class FileCleanable_ {
    private FileCleanable_() { }

    /** A file that is left open holds nothing but memory, and the cleaner's list would make every stream shared. */
    static void register(FileDescriptor descriptor) { }
}
