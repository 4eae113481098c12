package patch.jdk.internal.perf;

/** The JDK counts for tools such as jstat, which cannot attach here. A count would only tell equal states apart. */
public final class PerfCounter_ {
    static { }

    private PerfCounter_() { }

    final void $init(String name, int type) { }

    public void set(long value) { }

    public void add(long amount) { }

    public void addElapsedTimeFrom(long start) { }
}
