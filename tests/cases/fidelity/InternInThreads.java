// expect: verified

/** Of two equal strings exactly one gets into the pool, and a literal that is resolved later is that one. */
public class InternInThreads {
    static final String[] MADE = new String[2];
    static final boolean[] WAS_FIRST = new boolean[2];

    static void intern(int index) {
        String made = new StringBuilder("resolved").append("Later").toString();
        MADE[index] = made;
        WAS_FIRST[index] = made.intern() == made;
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> intern(1));
        other.start();
        intern(0);
        other.join();
        assert WAS_FIRST[0] != WAS_FIRST[1];
        assert MADE[WAS_FIRST[0] ? 0 : 1] == "resolvedLater";
        String copy = new String("resolvedBefore");
        assert copy.intern() != copy;
    }
}
