// expect: output
// why: The combinators of MethodHandles, lookups with their access checks, call sites and VarHandle's own methods.
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.*;

public class HandleAdapters {
    interface Action { Object run() throws Throwable; }

    static class Animal { String sound() { return "..."; } }
    static class Dog extends Animal {
        @Override String sound() { return "woof"; }
        static Lookup inside() { return lookup(); }
    }

    static int calls;
    volatile long level;

    static void show(String label, Action action) {
        try { System.out.println(label + ": " + action.run()); }
        catch (Throwable e) { System.out.println(label + ": " + e.getClass().getName()); }
    }

    static String note(String text) { System.out.println("  " + text); return text + "!"; }
    static int rescue(ArithmeticException e, int a) { return -a; }
    static int tidy(Throwable e, int result) { System.out.println("  tidy " + (e != null) + " " + result); return result + 1; }
    static long wide(byte a, short b, char c, int d, long e, float f, double g, boolean h, Object i, int j, int k, int l) { return a + b + c + d + e + l; }

    public static void main(String[] args) throws Throwable {
        Lookup me = lookup();
        Class<HandleAdapters> self = HandleAdapters.class;
        MethodHandle concat = me.findVirtual(String.class, "concat", methodType(String.class, String.class));
        MethodHandle note = me.findStatic(self, "note", methodType(String.class, String.class));
        MethodHandle divide = me.findStatic(Math.class, "floorDiv", methodType(int.class, int.class, int.class));
        MethodHandle asList = publicLookup().findStatic(Arrays.class, "asList", methodType(List.class, Object[].class));
        show("filter", () -> filterArguments(concat, 0, note, note).invoke("a", "b"));
        show("fold", () -> foldArguments(concat, note).invoke("c"));
        show("collect", () -> collectArguments(concat, 1, concat).invoke("a", "b", "c"));
        show("drop", () -> dropArguments(concat, 1, int.class, long.class).invoke("a", 1, 2, "b"));
        show("guard", () -> guardWithTest(me.findVirtual(String.class, "isEmpty", methodType(boolean.class)), dropArguments(constant(String.class, "none"), 0, String.class), identity(String.class)).invoke(""));
        show("catch", () -> catchException(divide, ArithmeticException.class, me.findStatic(self, "rescue", methodType(int.class, ArithmeticException.class, int.class))).invoke(4, 0));
        MethodHandle tidied = tryFinally(divide, me.findStatic(self, "tidy", methodType(int.class, Throwable.class, int.class)));
        show("finally", () -> tidied.invoke(9, 3));
        show("finally, thrown", () -> tidied.invoke(9, 0));
        show("varargs", () -> asList.invoke(1, "b", 'c') + " " + asList.invoke() + " " + asList.invokeWithArguments(List.of(1, 2)) + " " + asList.isVarargsCollector());
        show("fixed", () -> asList.asFixedArity().invoke(1, 2));
        show("spread", () -> divide.asSpreader(int[].class, 2).invoke(new int[] { 7, 2 }));
        show("spread, short", () -> divide.asSpreader(Object[].class, 2).invoke(new Object[] { 7 }));
        show("collector", () -> asList.asCollector(String[].class, 2).type());
        show("invoker", () -> exactInvoker(divide.type()).invoke(divide, 8, 2) + " " + spreadInvoker(concat.type(), 1).invoke(concat, "x", new Object[] { "y" }));
        show("explicit", () -> explicitCastArguments(divide, methodType(boolean.class, double.class, Object.class)).invoke(9.7, 3L));
        show("narrowing", () -> divide.invoke(1L, 2));
        show("wrong box", () -> divide.invoke((Object) 1L, 2));
        show("null box", () -> divide.invoke((Integer) null, 2));
        show("arrays", () -> {
            Object array = arrayConstructor(long[].class).invoke(2);
            arrayElementSetter(long[].class).invoke(array, 1, 5);
            return arrayElementGetter(long[].class).invoke(array, 1) + " " + arrayLength(long[].class).invoke(array) + " " + zero(char.class).type();
        });
        show("throw", () -> throwException(int.class, IllegalStateException.class).invoke(new IllegalStateException()));
        show("mismatch", () -> filterReturnValue(divide, note));
        MethodType wide = MethodType.fromMethodDescriptorString("(BSCIJFDZLjava/lang/Object;III)J", null);
        show("many", () -> (long) me.findStatic(self, "wide", wide).invokeExact((byte) 1, (short) 2, 'a', 4, 5L, 6f, 7d, true, (Object) null, 8, 9, 10));
        show("types", () -> wide.wrap().unwrap().equals(wide) + " " + concat.type().erase() + " " + divide.type().wrap() + " " + divide.type().generic().toMethodDescriptorString() + " " + divide);

        show("static field", () -> { me.findStaticSetter(self, "calls", int.class).invoke(3); return me.findStaticGetter(self, "calls", int.class).invoke(); });
        show("special", () -> Dog.inside().findSpecial(Animal.class, "sound", methodType(String.class), Dog.class).invoke(new Dog()));
        show("virtual", () -> me.unreflect(Animal.class.getDeclaredMethod("sound")).invoke(new Dog()) + " " + me.bind(new Dog(), "sound", methodType(String.class)).invoke());
        show("private", () -> me.findGetter(Locker.class, "secret", int.class));
        show("private variable", () -> me.findVarHandle(Locker.class, "secret", int.class));
        show("public lookup", () -> publicLookup().findStatic(self, "note", note.type()));
        show("teleported", () -> privateLookupIn(Locker.class, me).findVarHandle(Locker.class, "secret", int.class).get(new Locker()));
        show("closed module", () -> privateLookupIn(String.class, me));
        show("final", () -> privateLookupIn(Locker.class, me).findSetter(Locker.class, "secret", int.class));
        Field secret = Locker.class.getDeclaredField("secret");
        secret.setAccessible(true);
        show("opened", () -> me.unreflectGetter(secret).invoke(new Locker()) + " " + me + " " + me.in(Locker.class));

        VarHandle level = me.unreflectVarHandle(self.getDeclaredField("level"));
        HandleAdapters it = new HandleAdapters();
        show("variable", () -> level + " " + level.accessModeType(VarHandle.AccessMode.COMPARE_AND_SET) + " " + level.isAccessModeSupported(VarHandle.AccessMode.GET_AND_ADD));
        show("as a method", () -> level.toMethodHandle(VarHandle.AccessMode.GET_AND_ADD).invoke(it, 4) + " " + it.level);
        show("exact", () -> (long) level.withInvokeExactBehavior().get(it));
        show("inexact", () -> { level.withInvokeExactBehavior().set(it, 1); return it.level; });
        show("view", () -> byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).get(new byte[] { 9, 0, 0, 1, 2 }, 1));
        VarHandle shorts = byteBufferViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
        ByteBuffer buffer = ByteBuffer.wrap(new byte[] { 1, 2, 3, 4, 5, 6 }, 1, 4).slice();
        show("buffer", () -> { shorts.set(buffer, 0, (short) -2); return shorts.get(buffer, 1) + " " + Arrays.toString(buffer.array()); });
        show("past the limit", () -> shorts.get(buffer, 3));
        show("read only", () -> { shorts.set(buffer.asReadOnlyBuffer(), 0, (short) 1); return "written"; });

        for (CallSite site : List.of(new MutableCallSite(note.type()), new VolatileCallSite(note.type()))) {
            MethodHandle invoker = site.dynamicInvoker();
            show("unlinked", () -> invoker.invoke("x"));
            site.setTarget(note);
            show("linked", () -> invoker.invoke("x"));
        }
        SwitchPoint point = new SwitchPoint();
        MethodHandle guarded = point.guardWithTest(constant(int.class, 1), constant(int.class, 2));
        show("valid", () -> guarded.invoke());
        SwitchPoint.invalidateAll(new SwitchPoint[] { point });
        show("invalid", () -> guarded.invoke());
    }
}

class Locker {
    private final int secret = "four".length();
}
