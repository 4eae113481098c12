package patch.java.io;

import bogorvm.runtime.files.Disk;
import bogorvm.runtime.files.Errno;
import bogorvm.runtime.files.Node;
import bogorvm.runtime.files.OpenFile;
import bogorvm.runtime.files.Status;
import java.io.IOException;
import patch.sun.nio.fs.UnixException_;

/** What a File asks of the disk. Most failures give only false or zero. */
final class UnixFileSystem_ {
    private static final int EXISTS = 1;
    private static final int REGULAR = 2;
    private static final int DIRECTORY = 4;
    private static final long NANOS_IN_MILLI = 1_000_000;

    private UnixFileSystem_() { }

    /** The field is read, and not a method that a subclass could override. */
    native String pathOf(File_ file);

    String pathOf$before25(File_ file) {
        return file.path;
    }

    String pathOf$since25(File_ file) {
        return file.path.isEmpty() ? "." : file.path;
    }

    int getBooleanAttributes0(File_ file) {
        try {
            int type = Disk.CURRENT.access(pathOf(file), 0);
            return EXISTS | (type == Node.FILE ? REGULAR : type == Node.FOLDER ? DIRECTORY : 0);
        } catch (UnixException_ failure) {
            return 0;
        }
    }

    public boolean checkAccess(File_ file, int access) {
        try {
            Disk.CURRENT.access(pathOf(file), access);
            return true;
        } catch (UnixException_ failure) {
            return false;
        }
    }

    public long getLastModifiedTime(File_ file) {
        try {
            Status status = Disk.CURRENT.status(pathOf(file), true);
            status.observeTimes();
            return Math.floorDiv(status.modified, NANOS_IN_MILLI);
        } catch (UnixException_ failure) {
            return 0;
        }
    }

    public long getLength(File_ file) {
        try {
            return Disk.CURRENT.status(pathOf(file), true).size;
        } catch (UnixException_ failure) {
            return 0;
        }
    }

    public String[] list(File_ file) {
        try {
            return Disk.CURRENT.list(pathOf(file));
        } catch (UnixException_ failure) {
            return null;
        }
    }

    public boolean createDirectory(File_ file) {
        try {
            Disk.CURRENT.makeFolder(pathOf(file), 0777);
            return true;
        } catch (UnixException_ failure) {
            return false;
        }
    }

    boolean delete0(File_ file) {
        try {
            Disk.CURRENT.remove(pathOf(file), true, true);
            return true;
        } catch (UnixException_ failure) {
            return false;
        }
    }

    boolean rename0(File_ from, File_ to) {
        try {
            Disk.CURRENT.rename(pathOf(from), Disk.CURRENT, pathOf(to));
            return true;
        } catch (UnixException_ failure) {
            return false;
        }
    }

    public boolean setLastModifiedTime(File_ file, long millis) {
        try {
            OpenFile handle = Disk.CURRENT.attributesOf(pathOf(file), true);
            handle.setTimes(handle.status().accessed, Math.min(millis, Long.MAX_VALUE / NANOS_IN_MILLI) * NANOS_IN_MILLI);
            return true;
        } catch (UnixException_ failure) {
            return false;
        }
    }

    public boolean setPermission(File_ file, int access, boolean enables, boolean isForOwnerOnly) {
        try {
            int bits = access * (isForOwnerOnly ? 0100 : 0111);
            Disk.CURRENT.attributesOf(pathOf(file), true).changePermissions(bits, enables ? bits : 0);
            return true;
        } catch (UnixException_ failure) {
            return false;
        }
    }

    public boolean setReadOnly(File_ file) {
        return setPermission(file, Node.WRITE, false, false);
    }

    public long getSpace(File_ file, int kind) {
        return checkAccess(file, 0) ? Disk.space() : 0;
    }

    long getNameMax0(String path) {
        return Disk.longestName();
    }

    public boolean createFileExclusively(String path) throws IOException {
        try {
            Disk.CURRENT.open(path, Node.WRITE | Disk.CREATE | Disk.EXCLUSIVE, 0666);
            return true;
        } catch (UnixException_ failure) {
            if (failure.errno() == Errno.EEXIST) {
                return false;
            }
            throw Errno.toIo(failure);
        }
    }

    /** Resolves the longest start of an absolute path that exists, and takes the dots in the rest at their word. */
    String canonicalize0(String path) throws IOException {
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            try {
                return appended(Disk.CURRENT.realPath(path.substring(0, end), true), path.substring(end));
            } catch (UnixException_ failure) {
                int error = failure.errno();
                if (error != Errno.ENOENT && error != Errno.ENOTDIR && error != Errno.EACCES) {
                    throw Errno.toIo(failure);
                }
            }
        }
        return appended("/", path);
    }

    private static String appended(String start, String rest) {
        String path = start.equals("/") ? "" : start;
        for (String name : rest.split("/")) {
            if (name.equals("..")) {
                path = path.substring(0, Math.max(path.lastIndexOf('/'), 0));
            } else if (!name.isEmpty() && !name.equals(".")) {
                path = path + "/" + name;
            }
        }
        return path.isEmpty() ? "/" : path;
    }
}
