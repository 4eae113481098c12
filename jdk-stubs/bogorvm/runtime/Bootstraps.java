package bogorvm.runtime;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.WrongMethodTypeException;
import patch.java.lang.invoke.MethodHandles_.Lookup;

/** Call sites, and the constants and call sites that a class file leaves to be computed (JVMS 5.4.3.5 and 5.4.3.6). */
public final class Bootstraps {
    private Bootstraps() { }

    /** For a field, the type has no parameters and gives the field's type. */
    static Object handle(Class<?> caller, int kind, Class<?> holder, String name, MethodType type) {
        Lookup lookup = new Lookup(caller);
        try {
            if (kind <= Reflect.PUT_STATIC) {
                return Lookups.findField(lookup, kind, holder, name, type.returnType());
            } else if (kind == Reflect.INVOKE_SPECIAL) {
                return Lookups.findSpecial(lookup, holder, name, type, caller);
            }
            int call = kind == Reflect.INVOKE_INTERFACE ? Reflect.INVOKE_VIRTUAL : kind;
            return Lookups.find(lookup, call, holder, name, type);
        } catch (NoSuchMethodException absent) {
            throw new NoSuchMethodError(absent.getMessage());
        } catch (NoSuchFieldException absent) {
            throw new NoSuchFieldError(absent.getMessage());
        } catch (ReflectiveOperationException denied) {
            throw new IllegalAccessError(denied.getMessage());
        }
    }

    /** The type has no parameters, and gives the constant's type. */
    static Object constant(Class<?> caller, MethodHandle bootstrap, String name, MethodType type, Object[] arguments) {
        try {
            Object value = bootstrap.invokeWithArguments(
                    Adapter.splice(arguments, 0, 0, new Lookup(caller), name, type.returnType()));
            return Conversions.adapt(value, Object.class, type.returnType(), false);
        } catch (Throwable thrown) {
            throw failure(thrown);
        }
    }

    static Object callSite(Class<?> caller, MethodHandle bootstrap, String name, MethodType type, Object[] arguments) {
        try {
            CallSite site = (CallSite) bootstrap.invokeWithArguments(
                    Adapter.splice(arguments, 0, 0, new Lookup(caller), name, type));
            checkTarget(type, site.getTarget());
            return site;
        } catch (Throwable thrown) {
            throw failure(thrown);
        }
    }

    private static Error failure(Throwable thrown) {
        return thrown instanceof Error error
                ? error : new BootstrapMethodError("bootstrap method initialization exception", thrown);
    }

    static Object call(Object site, Object[] operands) throws Throwable {
        return Adapter.call(((CallSite) site).getTarget(), operands);
    }

    public static MethodHandle invokerOf(CallSite site) {
        return Adapter.of(site.type(), operands -> call(site, operands));
    }

    public static MethodHandle unlinked(MethodType type) {
        return Adapter.of(type, operands -> {
            throw new IllegalStateException("uninitialized call site");
        });
    }

    public static void checkTarget(MethodType type, MethodHandle target) {
        if (target.type() != type) {
            throw new WrongMethodTypeException(target + " should be of type " + type);
        }
    }
}
