package patch.java.lang.invoke;

import bogorvm.runtime.Bootstraps;
import bogorvm.runtime.Handle;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import patch.java.lang.invoke.MethodHandles_.Lookup;

public final class CallSite_ {
    MethodHandle target;

    private CallSite_() { }

    MethodHandle makeUninitializedCallSite(MethodType type) {
        return Bootstraps.unlinked(type);
    }

    MethodHandle makeDynamicInvoker() {
        return Bootstraps.invokerOf((CallSite) (Object) this);
    }

    void setTargetNormal(MethodHandle next) {
        Bootstraps.checkTarget(target.type(), next);
        target = next;
    }

    private static VarHandle volatileTarget() throws ReflectiveOperationException {
        return (VarHandle) (Object) Handle.ofField(Lookup.IMPL_LOOKUP, CallSite.class, "target", MethodHandle.class,
                false).writable();
    }

    MethodHandle getTargetVolatile() throws ReflectiveOperationException {
        return (MethodHandle) volatileTarget().getVolatile(this);
    }

    void setTargetVolatile(MethodHandle next) throws ReflectiveOperationException {
        Bootstraps.checkTarget(getTargetVolatile().type(), next);
        volatileTarget().setVolatile(this, next);
    }
}
