package bogorvm.runtime;

/**
 * Results of the JDK's lookups, from before the base.
 *
 * <p>The JDK keeps them in concurrent maps, and reading one is a scheduling point as soon as the program writes to any
 * other. Nothing here is written during a search, so reading it is free.
 */
public final class Memo {
    private static final int BUCKETS = 64;
    private static final Memo[] TABLE = new Memo[BUCKETS];

    private final Object kind;
    private final Object key;
    private final Object value;
    private final Memo next;

    private Memo(Object kind, Object key, Object value, Memo next) {
        this.kind = kind;
        this.key = key;
        this.value = value;
        this.next = next;
    }

    /** Kinds are compared by identity. Null if nothing is known. */
    public static Object recall(Object kind, Object key) {
        for (Memo each = TABLE[key.hashCode() & BUCKETS - 1]; each != null; each = each.next) {
            if (each.kind == kind && each.key.equals(key)) {
                return each.value;
            }
        }
        return null;
    }

    public static <T> T keep(Object kind, Object key, T value) {
        if (value != null && !Library.isSearching()) {
            int bucket = key.hashCode() & BUCKETS - 1;
            TABLE[bucket] = new Memo(kind, key, value, TABLE[bucket]);
        }
        return value;
    }
}
