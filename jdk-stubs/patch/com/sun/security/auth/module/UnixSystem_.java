package patch.com.sun.security.auth.module;

import bogorvm.runtime.Library;
import bogorvm.runtime.files.OpenFile;

final class UnixSystem_ {
    private String username;
    private long uid;
    private long gid;
    private long[] groups;

    private void getUnixInfo() {
        Library.assume("one ordinary user, named user, runs the program");
        username = "user";
        uid = OpenFile.USER;
        gid = OpenFile.USER;
        groups = new long[] {gid};
    }
}
