package bogorvm.runtime.files;

/** The files with which a program starts. A program that only reads its class path never initialises this class. */
final class Tree {
    static final String CLASS_PATH = "/classpath";
    static final String JDK = "/jdk";

    /** By its class the checker knows that this monitor pins no virtual thread, and shows no thread as blocked. */
    static final Object LOCK = new Tree();
    static final Folder ROOT = new Folder(0755, false);

    static {
        ROOT.put(CLASS_PATH.substring(1), new Folder(CLASS_PATH, null));
        ROOT.put(JDK.substring(1), new Folder(JDK, null));
        ROOT.put("tmp", new Folder(01777, false));
        Folder devices = new Folder(0555, false);
        devices.put("null", new Node.Device(false));
        devices.put("random", new Node.Device(true));
        devices.put("urandom", new Node.Device(true));
        ROOT.put("dev", devices);
        for (String path : Host.copiedPaths()) {
            copyIn(path);
        }
    }

    private Tree() { }

    private static void copyIn(String path) {
        Folder folder = ROOT;
        int start = 1;
        for (int end = path.indexOf('/', start); end >= 0; start = end + 1, end = path.indexOf('/', start)) {
            String name = path.substring(start, end);
            if (!(folder.get(name) instanceof Folder)) {
                folder.put(name, new Folder(0755, false));
            }
            folder = (Folder) folder.get(name);
        }
        if (start < path.length()) {
            folder.put(path.substring(start), new RegularFile(0644, path, false));
        }
    }
}
