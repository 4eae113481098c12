package bogorvm.runtime.files;

/** A node's attributes at one moment. */
public final class Status {
    public final Node node;
    public final int mode;
    public final int links;
    public final long size;
    /** In nanoseconds since 1970. They are right only once {@link #observeTimes} has been called. */
    public final long modified;
    public final long accessed;

    Status(Node node) {
        this.node = node;
        mode = node.type | node.permissions;
        links = node.links;
        size = node.size();
        modified = node.modified;
        accessed = node.accessed;
    }

    /** Call this before the program sees a time. */
    public void observeTimes() {
        if (node.input == null) {
            Host.observeTimes();
        }
    }
}
