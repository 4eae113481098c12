package patch.java.lang.invoke;

import bogorvm.runtime.Combinators;
import bogorvm.runtime.Conversions;
import bogorvm.runtime.Handle;
import bogorvm.runtime.Loaders;
import bogorvm.runtime.Lookups;
import bogorvm.runtime.Reflect;
import bogorvm.runtime.VM;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle.AccessMode;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.Set;

public final class MethodHandles_ {
    // The JDK's initialiser prepares lambda forms.
    static { }

    private MethodHandles_() { }

    public static VarHandle_ arrayElementVarHandle(Class<?> array) {
        return Handle.ofElements(array);
    }

    public static VarHandle_ byteArrayViewVarHandle(Class<?> view, ByteOrder order) {
        return Handle.ofBytes(byte[].class, view, order.equals(ByteOrder.BIG_ENDIAN));
    }

    public static VarHandle_ byteBufferViewVarHandle(Class<?> view, ByteOrder order) {
        return Handle.ofBytes(ByteBuffer.class, view, order.equals(ByteOrder.BIG_ENDIAN));
    }

    public static MethodHandle varHandleInvoker(AccessMode mode, MethodType type) {
        return Lookups.variableInvoker(mode, type, false);
    }

    public static MethodHandle varHandleExactInvoker(AccessMode mode, MethodType type) {
        return Lookups.variableInvoker(mode, type, true);
    }

    public static MethodHandle arrayConstructor(Class<?> array) {
        return Combinators.arrayConstructor(array);
    }

    public static MethodHandle arrayLength(Class<?> array) {
        return Combinators.arrayLength(array);
    }

    public static MethodHandle arrayElementGetter(Class<?> array) {
        return Combinators.arrayElementGetter(array);
    }

    public static MethodHandle arrayElementSetter(Class<?> array) {
        return Combinators.arrayElementSetter(array);
    }

    public static MethodHandle identity(Class<?> type) {
        return Combinators.identity(type);
    }

    public static MethodHandle constant(Class<?> type, Object value) {
        return Combinators.constant(type, value);
    }

    public static MethodHandle zero(Class<?> type) {
        return Combinators.zero(type);
    }

    public static MethodHandle empty(MethodType type) {
        return Combinators.empty(type);
    }

    public static MethodHandle throwException(Class<?> result, Class<? extends Throwable> exception) {
        return Combinators.throwException(result, exception);
    }

    public static MethodHandle invoker(MethodType type) {
        return Combinators.invoker(type);
    }

    public static MethodHandle exactInvoker(MethodType type) {
        return Combinators.exactInvoker(type);
    }

    public static MethodHandle spreadInvoker(MethodType type, int leading) {
        return Combinators.spreadInvoker(type, leading);
    }

    public static MethodHandle explicitCastArguments(MethodHandle target, MethodType type) {
        return Combinators.explicitCastArguments(target, type);
    }

    public static MethodHandle insertArguments(MethodHandle target, int position, Object[] values) {
        return Combinators.insertArguments(target, position, values);
    }

    public static MethodHandle dropArguments(MethodHandle target, int position, Class<?>[] types) {
        return Combinators.dropArguments(target, position, types);
    }

    public static MethodHandle dropArguments(MethodHandle target, int position, List<Class<?>> types) {
        return Combinators.dropArguments(target, position, types);
    }

    public static MethodHandle dropReturn(MethodHandle target) {
        return Combinators.dropReturn(target);
    }

    public static MethodHandle permuteArguments(MethodHandle target, MethodType type, int[] order) {
        return Combinators.permuteArguments(target, type, order);
    }

    public static MethodHandle filterArguments(MethodHandle target, int position, MethodHandle[] filters) {
        return Combinators.filterArguments(target, position, filters);
    }

    public static MethodHandle collectArguments(MethodHandle target, int position, MethodHandle filter) {
        return Combinators.collectArguments(target, position, filter);
    }

    public static MethodHandle foldArguments(MethodHandle target, MethodHandle combiner) {
        return Combinators.foldArguments(target, combiner);
    }

    public static MethodHandle foldArguments(MethodHandle target, int position, MethodHandle combiner) {
        return Combinators.foldArguments(target, position, combiner);
    }

    public static MethodHandle filterReturnValue(MethodHandle target, MethodHandle filter) {
        return Combinators.filterReturnValue(target, filter);
    }

    public static MethodHandle guardWithTest(MethodHandle test, MethodHandle target, MethodHandle fallback) {
        return Combinators.guardWithTest(test, target, fallback);
    }

    public static MethodHandle catchException(MethodHandle target, Class<? extends Throwable> caught,
            MethodHandle handler) {
        return Combinators.catchException(target, caught, handler);
    }

    public static MethodHandle tryFinally(MethodHandle target, MethodHandle cleanup) {
        return Combinators.tryFinally(target, cleanup);
    }

    public static Object classData(Lookup caller, String name, Class<?> type) throws IllegalAccessException {
        if (!name.equals("_")) {
            throw new IllegalArgumentException("name must be \"_\": " + name);
        } else if ((caller.allowedModes & MethodHandles.Lookup.ORIGINAL) == 0) {
            throw new IllegalAccessException(caller + " does not have ORIGINAL access");
        }
        Object data = Loaders.dataOf(caller.lookupClass);
        return data == null ? null : Conversions.adapt(data, Object.class, type, false);
    }

    public static Object classDataAt(Lookup caller, String name, Class<?> type, int index) throws IllegalAccessException {
        List<?> data = (List<?>) classData(caller, name, List.class);
        return data == null ? null : Conversions.adapt(data.get(index), Object.class, type, false);
    }

    public static final class Lookup {
        public static final int TRUSTED = -1;
        private static final int UNCONDITIONAL = 0x20;

        public static final Lookup IMPL_LOOKUP = new Lookup(Object.class, null, TRUSTED);
        static final Lookup PUBLIC_LOOKUP = new Lookup(Object.class, null, UNCONDITIONAL);

        public Class<?> lookupClass;
        public Class<?> prevLookupClass;
        public int allowedModes;

        public Lookup(Class<?> lookupClass) { }

        private Lookup(Class<?> lookupClass, Class<?> previous, int modes) { }

        public Class<?> defineClass(byte[] file) throws IllegalAccessException {
            if ((allowedModes & MethodHandles.Lookup.PACKAGE) == 0) {
                throw new IllegalAccessException("Lookup does not have PACKAGE access");
            }
            return Loaders.defineBeside(lookupClass, file.clone());
        }

        public Lookup defineHiddenClass(byte[] file, boolean initialises, ClassOption... options)
                throws IllegalAccessException {
            return withHiddenClass(file, null, initialises, options);
        }

        public Lookup defineHiddenClassWithClassData(byte[] file, Object data, boolean initialises, ClassOption... options)
                throws IllegalAccessException {
            return withHiddenClass(file, Objects.requireNonNull(data), initialises, options);
        }

        private Lookup withHiddenClass(byte[] file, Object data, boolean initialises, ClassOption[] options)
                throws IllegalAccessException {
            boolean joinsNest = Set.of(options).contains(ClassOption.NESTMATE);
            if (!((MethodHandles.Lookup) (Object) this).hasFullPrivilegeAccess()) {
                throw new IllegalAccessException(this + " does not have full privilege access");
            }
            Class<?> type = Loaders.defineHidden(lookupClass, file.clone(), joinsNest, data);
            if (initialises) {
                VM.initialise(type);
            }
            return new Lookup(type);
        }

        public VarHandle_ findVarHandle(Class<?> holder, String name, Class<?> type)
                throws ReflectiveOperationException {
            return Handle.ofField(this, holder, name, type, false);
        }

        public VarHandle_ findStaticVarHandle(Class<?> holder, String name, Class<?> type)
                throws ReflectiveOperationException {
            return Handle.ofField(this, holder, name, type, true);
        }

        public VarHandle_ unreflectVarHandle(Field field) throws ReflectiveOperationException {
            return Handle.ofField(this, field.getDeclaringClass(), field.getName(), field.getType(),
                    Modifier.isStatic(field.getModifiers()));
        }

        public MethodHandle findStatic(Class<?> holder, String name, MethodType type)
                throws ReflectiveOperationException {
            return Lookups.find(this, Reflect.INVOKE_STATIC, holder, name, type);
        }

        public MethodHandle findVirtual(Class<?> holder, String name, MethodType type)
                throws ReflectiveOperationException {
            return Lookups.find(this, Reflect.INVOKE_VIRTUAL, holder, name, type);
        }

        public MethodHandle findConstructor(Class<?> holder, MethodType type) throws ReflectiveOperationException {
            return Lookups.find(this, Reflect.NEW_INVOKE_SPECIAL, holder, "<init>", type);
        }

        public MethodHandle findSpecial(Class<?> holder, String name, MethodType type, Class<?> caller)
                throws ReflectiveOperationException {
            return Lookups.findSpecial(this, holder, name, type, caller);
        }

        public MethodHandle bind(Object receiver, String name, MethodType type) throws ReflectiveOperationException {
            return Lookups.bind(this, receiver, name, type);
        }

        public MethodHandle findGetter(Class<?> holder, String name, Class<?> type)
                throws ReflectiveOperationException {
            return Lookups.findField(this, Reflect.GET_FIELD, holder, name, type);
        }

        public MethodHandle findSetter(Class<?> holder, String name, Class<?> type)
                throws ReflectiveOperationException {
            return Lookups.findField(this, Reflect.PUT_FIELD, holder, name, type);
        }

        public MethodHandle findStaticGetter(Class<?> holder, String name, Class<?> type)
                throws ReflectiveOperationException {
            return Lookups.findField(this, Reflect.GET_STATIC, holder, name, type);
        }

        public MethodHandle findStaticSetter(Class<?> holder, String name, Class<?> type)
                throws ReflectiveOperationException {
            return Lookups.findField(this, Reflect.PUT_STATIC, holder, name, type);
        }

        public MethodHandle unreflect(Method method) throws ReflectiveOperationException {
            return Lookups.unreflect(this, method);
        }

        public MethodHandle unreflectConstructor(Constructor<?> constructor) throws ReflectiveOperationException {
            return Lookups.unreflect(this, constructor);
        }

        public MethodHandle unreflectSpecial(Method method, Class<?> caller) throws ReflectiveOperationException {
            return Lookups.unreflectSpecial(this, method, caller);
        }

        public MethodHandle unreflectGetter(Field field) throws ReflectiveOperationException {
            return Lookups.unreflectField(this, field, false);
        }

        public MethodHandle unreflectSetter(Field field) throws ReflectiveOperationException {
            return Lookups.unreflectField(this, field, true);
        }
    }
}
