package patch.sun.nio.fs;

import bogorvm.runtime.files.OpenFile;
import bogorvm.runtime.files.Status;
import java.nio.file.attribute.FileTime;

/** A file's number and its times cost states, so the checker has to see when the program asks for them. */
final class UnixFileAttributes_ {
    private static final long NANOS_IN_SECOND = 1_000_000_000;

    private int st_mode;
    private long st_dev;
    private int st_nlink;
    private int st_uid;
    private int st_gid;
    private long st_size;
    private long st_atime_sec;
    private long st_atime_nsec;
    private long st_mtime_sec;
    private long st_mtime_nsec;
    private Status $status;

    private UnixFileAttributes_() { }

    void fill(Status status) {
        $status = status;
        st_mode = status.mode;
        st_dev = status.node.device();
        st_nlink = status.links;
        st_uid = OpenFile.USER;
        st_gid = OpenFile.USER;
        st_size = status.size;
        st_atime_sec = Math.floorDiv(status.accessed, NANOS_IN_SECOND);
        st_atime_nsec = Math.floorMod(status.accessed, NANOS_IN_SECOND);
        st_mtime_sec = Math.floorDiv(status.modified, NANOS_IN_SECOND);
        st_mtime_nsec = Math.floorMod(status.modified, NANOS_IN_SECOND);
    }

    long ino() {
        return $status.node.number();
    }

    boolean isSameFile(UnixFileAttributes_ other) {
        return $status.node.isSameAs(other.$status.node);
    }

    public UnixFileKey_ fileKey() {
        return new UnixFileKey_(st_dev, ino());
    }

    public native FileTime lastModifiedTime$original();

    public FileTime lastModifiedTime() {
        $status.observeTimes();
        return lastModifiedTime$original();
    }

    FileTime ctime() {
        return lastModifiedTime();
    }
}
