package patch.jdk.internal.module;

public final class Modules_ {
    private Modules_() { }

    public static native void addReads(Module module, Module other);

    public static native void addExports(Module module, String name, Module other);

    public static native void addOpens(Module module, String name, Module other);

    public static native void addUses(Module module, Class<?> service);
}
