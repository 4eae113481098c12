package patch.java.lang.invoke;

import java.util.List;

public abstract class VarHandle_ {
    // The JDK's initialiser prepares the linking of access modes, which the VM interprets instead.
    static { }

    protected VarHandle_() { }

    public native Class<?> varType();

    public native List<Class<?>> coordinateTypes();

    // Memory is sequentially consistent already.
    public static void fullFence() { }

    public static void acquireFence() { }

    public static void releaseFence() { }

    public static void loadLoadFence() { }

    public static void storeStoreFence() { }
}
