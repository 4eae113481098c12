package patch.java.lang;

public final class ClassLoader_ {
    public static ClassLoader scl;

    private ClassLoader_() { }

    public native void $init(Void unused, String name, ClassLoader parent);
}
