package patch.java.lang.invoke;

import bogorvm.runtime.Handle;
import java.nio.ByteOrder;

public final class MethodHandles_ {
    private MethodHandles_() { }

    public static VarHandle_ arrayElementVarHandle(Class<?> array) {
        return Handle.ofElements(array);
    }

    public static VarHandle_ byteArrayViewVarHandle(Class<?> view, ByteOrder order) {
        return Handle.ofBytes(view, order.equals(ByteOrder.BIG_ENDIAN));
    }

    public static final class Lookup {
        private Lookup() { }

        public VarHandle_ findVarHandle(Class<?> holder, String name, Class<?> type) throws ReflectiveOperationException {
            return Handle.ofField(holder, name, type, false);
        }

        public VarHandle_ findStaticVarHandle(Class<?> holder, String name, Class<?> type)
                throws ReflectiveOperationException {
            return Handle.ofField(holder, name, type, true);
        }
    }
}
