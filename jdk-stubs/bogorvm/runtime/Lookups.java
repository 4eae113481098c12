package bogorvm.runtime;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.invoke.VarHandle.AccessMode;
import java.lang.invoke.WrongMethodTypeException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import patch.java.lang.invoke.MethodHandles_.Lookup;
import patch.java.lang.reflect.AccessibleObject_;
import patch.java.lang.reflect.Constructor_;
import patch.java.lang.reflect.Field_;
import patch.java.lang.reflect.Method_;
import patch.sun.invoke.util.VerifyAccess_;

/** Method handles for members, with the access checks of a Lookup. */
public final class Lookups {
    private Lookups() { }

    public static MethodHandle find(Lookup lookup, int kind, Class<?> holder, String name, MethodType type)
            throws ReflectiveOperationException {
        Executable member = resolve(kind, holder, name, type);
        if (kind == Reflect.INVOKE_VIRTUAL && Modifier.isNative(member.getModifiers()) && member.isVarArgs()) {
            if (holder == MethodHandle.class) {
                return name.equals("invoke") ? Combinators.invoker(type) : Combinators.exactInvoker(type);
            } else if (holder == VarHandle.class) {
                return variableInvoker(AccessMode.valueFromMethodName(name), type, false);
            }
        }
        checkCaller(lookup, member);
        return direct(lookup, kind, holder, member);
    }

    public static MethodHandle findSpecial(Lookup lookup, Class<?> holder, String name, MethodType type,
            Class<?> caller) throws ReflectiveOperationException {
        return special(lookup, holder, (Method) resolve(Reflect.INVOKE_SPECIAL, holder, name, type), caller);
    }

    public static MethodHandle bind(Lookup lookup, Object receiver, String name, MethodType type)
            throws ReflectiveOperationException {
        MethodHandle method = find(lookup, Reflect.INVOKE_VIRTUAL, receiver.getClass(), name, type);
        if (!method.type().parameterType(0).isInstance(receiver)) {
            throw new IllegalAccessException(name + " is protected in " + receiver.getClass());
        }
        return method.bindTo(receiver).withVarargs(method.isVarargsCollector());
    }

    public static MethodHandle unreflect(Lookup lookup, Executable member) throws IllegalAccessException {
        Class<?> declarer = member.getDeclaringClass();
        int kind = Modifier.isStatic(member.getModifiers()) ? Reflect.INVOKE_STATIC : Reflect.INVOKE_VIRTUAL;
        if (Modifier.isNative(member.getModifiers())
                && (declarer == MethodHandle.class || declarer == VarHandle.class)) {
            throw Reflect.refuse("unreflecting a signature-polymorphic method has no model");
        }
        checkCaller(lookup, member);
        int use = member instanceof Method ? kind : Reflect.NEW_INVOKE_SPECIAL;
        return direct(forMember(lookup, member), use, declarer, member);
    }

    public static MethodHandle unreflectSpecial(Lookup lookup, Method method, Class<?> caller)
            throws IllegalAccessException {
        requireStaticness(method, false);
        return special(lookup, method.getDeclaringClass(), method, caller);
    }

    public static MethodHandle findField(Lookup lookup, int kind, Class<?> holder, String name, Class<?> type)
            throws ReflectiveOperationException {
        Field field = Reflect.resolveField(holder, name, type);
        if (field == null) {
            throw missingField(holder, name, type);
        }
        requireStaticness(field, kind == Reflect.GET_STATIC || kind == Reflect.PUT_STATIC);
        return field(lookup, holder, field, kind >= Reflect.PUT_FIELD);
    }

    static NoSuchFieldException missingField(Class<?> holder, String name, Class<?> type) {
        NoSuchFieldException missing =
                new NoSuchFieldException("no such field: " + holder.getName() + "." + name + "/" + type.getName());
        missing.initCause(new NoSuchFieldError(name));
        return missing;
    }

    public static MethodHandle unreflectField(Lookup lookup, Field field, boolean writes)
            throws IllegalAccessException {
        return field(forMember(lookup, field), field.getDeclaringClass(), field, writes);
    }

    public static MethodHandle variableInvoker(AccessMode mode, MethodType type, boolean exact) {
        String name = mode.methodName();
        return Adapter.of(type.insertParameterTypes(0, VarHandle.class), operands -> {
            if (exact && ((VarHandle) operands[0]).accessModeType(mode) != type) {
                throw new WrongMethodTypeException("cannot call " + name + " as " + type);
            }
            return Reflect.accessVariable(name, type.toMethodDescriptorString(), operands);
        });
    }

    /** A method that looks at its caller takes the lookup's class for it, so only that class's own lookup may find it. */
    private static void checkCaller(Lookup lookup, Executable member) throws IllegalAccessException {
        if ((lookup.allowedModes & MethodHandles.Lookup.ORIGINAL) == 0 && member instanceof Method
                && Reflect.isCallerSensitive(member.getDeclaringClass(), ((Method_) (Object) member).slot)) {
            throw new IllegalAccessException(member + " is caller-sensitive, and the lookup is restricted");
        }
    }

    /** A member that was made accessible is open to any lookup. */
    private static Lookup forMember(Lookup lookup, Member member) {
        return ((AccessibleObject_) member).override ? Lookup.IMPL_LOOKUP : lookup;
    }

    private static Executable resolve(int kind, Class<?> holder, String name, MethodType type)
            throws ReflectiveOperationException {
        boolean mayExist = kind == Reflect.NEW_INVOKE_SPECIAL || !name.startsWith("<");
        Executable member = mayExist ? Reflect.resolveMethod(holder, name, type.toMethodDescriptorString()) : null;
        if (member == null) {
            NoSuchMethodException missing =
                    new NoSuchMethodException("no such method: " + holder.getName() + "." + name + type);
            throw mayExist ? (NoSuchMethodException) missing.initCause(new NoSuchMethodError(name)) : missing;
        }
        requireStaticness(member, kind == Reflect.INVOKE_STATIC);
        return member;
    }

    private static void requireStaticness(Member member, boolean isStatic) throws IllegalAccessException {
        if (Modifier.isStatic(member.getModifiers()) != isStatic) {
            throw new IllegalAccessException(member + (isStatic ? " is not static" : " is static"));
        }
    }

    /** Gives the class that a receiver must have, which for a protected member may be narrower than the holder. */
    static Class<?> checkAccess(Lookup lookup, Class<?> holder, Class<?> declarer, String name, int modifiers)
            throws IllegalAccessException {
        Class<?> caller = lookup.lookupClass;
        int modes = lookup.allowedModes;
        if (modes == Lookup.TRUSTED
                || (modes & Modifier.PRIVATE) != 0 && holder == declarer && caller.isNestmateOf(declarer)) {
            return holder;
        }
        boolean isProtected = Modifier.isProtected(modifiers);
        // An array's clone is public, and a protected constructor serves only its own package.
        int effective = holder.isArray() && name.equals("clone")
                ? Modifier.PUBLIC : isProtected && name.equals("<init>") ? 0 : modifiers;
        if (!VerifyAccess_.isMemberAccessible(holder, declarer, effective, caller, lookup.prevLookupClass, modes)) {
            throw new IllegalAccessException("no access to " + declarer.getName() + "." + name + " from " + caller);
        }
        boolean narrows = Modifier.isProtected(effective) && !VerifyAccess_.isSamePackage(declarer, caller);
        return narrows && !caller.isAssignableFrom(holder) ? caller : holder;
    }

    private static MethodHandle special(Lookup lookup, Class<?> holder, Method method, Class<?> caller)
            throws IllegalAccessException {
        boolean isOwn = caller == lookup.lookupClass || holder.isInterface() && holder.isAssignableFrom(caller);
        if (lookup.allowedModes != Lookup.TRUSTED && ((lookup.allowedModes & Modifier.PRIVATE) == 0 || !isOwn)) {
            throw new IllegalAccessException("no private access for invokespecial: " + caller);
        } else if (!holder.isAssignableFrom(caller)) {
            throw new IllegalAccessException("caller class must be a subclass below the method: " + method);
        }
        checkAccess(lookup, holder, method.getDeclaringClass(), method.getName(), method.getModifiers());
        Executable target = method;
        // As for the instruction, the search starts at the caller's superclass.
        if (holder != caller && !holder.isInterface() && !caller.isInterface()) {
            String descriptor = methodType(method.getReturnType(), method.getParameterTypes())
                    .toMethodDescriptorString();
            target = Reflect.resolveMethod(caller.getSuperclass(), method.getName(), descriptor);
        }
        return direct(Lookup.IMPL_LOOKUP, Reflect.INVOKE_SPECIAL, caller, target);
    }

    private static MethodHandle direct(Lookup lookup, int kind, Class<?> holder, Executable member)
            throws IllegalAccessException {
        Class<?> declarer = member.getDeclaringClass();
        boolean makes = kind == Reflect.NEW_INVOKE_SPECIAL;
        String name = makes ? "<init>" : member.getName();
        Class<?> receiver = checkAccess(lookup, holder, declarer, name, member.getModifiers());
        MethodType type = methodType(makes ? declarer : ((Method) member).getReturnType(), member.getParameterTypes());
        int slot = makes ? ((Constructor_) (Object) member).slot : ((Method_) (Object) member).slot;
        Adapter.Body body = makes && Modifier.isAbstract(declarer.getModifiers())
                ? operands -> VM.allocate(declarer)
                : operands -> Reflect.access(declarer, slot, kind, operands);
        boolean hasReceiver = !makes && kind != Reflect.INVOKE_STATIC;
        MethodHandle handle = Adapter.of(hasReceiver ? type.insertParameterTypes(0, receiver) : type, body);
        return handle.withVarargs(member.isVarArgs());
    }

    private static MethodHandle field(Lookup lookup, Class<?> holder, Field field, boolean writes)
            throws IllegalAccessException {
        Field_ inside = (Field_) (Object) field;
        Class<?> declarer = inside.clazz;
        Class<?> receiver = checkAccess(lookup, holder, declarer, inside.name, inside.modifiers);
        if (writes && Modifier.isFinal(inside.modifiers)
                && (inside.trustedFinal || lookup.allowedModes != Lookup.TRUSTED)) {
            throw new IllegalAccessException("final field has no write access: " + field);
        }
        boolean isStatic = Modifier.isStatic(inside.modifiers);
        int kind = writes
                ? (isStatic ? Reflect.PUT_STATIC : Reflect.PUT_FIELD)
                : (isStatic ? Reflect.GET_STATIC : Reflect.GET_FIELD);
        int slot = inside.slot;
        MethodType type = writes ? methodType(void.class, inside.type) : methodType(inside.type);
        return Adapter.of(isStatic ? type : type.insertParameterTypes(0, receiver),
                operands -> Reflect.access(declarer, slot, kind, operands));
    }
}
