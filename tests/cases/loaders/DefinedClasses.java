// expect: output
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

public class DefinedClasses {
    public static class Counter implements Callable<Object> {
        static int count;

        @Override
        public Object call() {
            Supplier<Counter[]> many = () -> new Counter[] {this};
            try {
                throw new Trouble();
            } catch (Trouble caught) {
                return ++count + " " + (many.get().getClass().getClassLoader() == many.getClass().getClassLoader());
            }
        }

        public static Counter same(Counter it) {
            return it;
        }
    }

    public static class Trouble extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    public static class Thrower implements Callable<Object> {
        @Override
        public Object call() {
            throw new Trouble();
        }
    }

    public static class Crosser implements Callable<Object> {
        @Override
        public Object call() {
            return Counter.same(new Counter());
        }
    }

    public static class Passer implements Callable<Object> {
        @Override
        public Object call() {
            return take(new Counter());
        }
    }

    public static class Peeker implements Callable<Object> {
        @Override
        public Object call() {
            return secret();
        }
    }

    /** Its name is as long as Trouble's, and it cannot be thrown. */
    public static class Harmful { }

    public static class Plain { }

    public interface Shape {
        Counter counter();
    }

    public static String take(Counter counter) {
        return "taken";
    }

    static String secret() {
        return "secret";
    }

    /** Defines the nested classes that it is given by itself, and leaves the rest to its parent. */
    static class Isolating extends ClassLoader {
        final List<String> own;

        Isolating(String... own) {
            this.own = List.of(own);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            if (known != null || !own.contains(name.substring(name.indexOf('$') + 1))) {
                return known != null ? known : super.loadClass(name, resolve);
            }
            return define(name, file(name));
        }

        Class<?> define(String name, byte[] file) {
            return defineClass(name, file, 0, file.length);
        }
    }

    static byte[] file(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    static byte[] replaced(byte[] file, String old, String now) {
        return new String(file, StandardCharsets.ISO_8859_1).replace(old, now).getBytes(StandardCharsets.ISO_8859_1);
    }

    static Object run(Class<?> type) throws Exception {
        return ((Callable<?>) type.getConstructor().newInstance()).call();
    }

    static Object run(ClassLoader loader, String name) throws Exception {
        return run(Class.forName("DefinedClasses$" + name, true, loader));
    }

    static void show(String what, Callable<Object> work) {
        try {
            System.out.println(what + ": " + work.call());
        } catch (Trouble ours) {
            System.out.println(what + ": our Trouble");
        } catch (Exception | LinkageError thrown) {
            System.out.println(what + ": " + thrown.getClass().getName());
        }
    }

    public static void main(String[] args) {
        Isolating first = new Isolating("Counter", "Trouble", "Thrower", "Shape");
        Isolating second = new Isolating("Counter");
        String counter = "DefinedClasses$Counter";
        String plain = "DefinedClasses$Plain";
        show("statics", () -> List.of(run(first, "Counter"), run(first, "Counter"), run(second, "Counter"), Counter.count));
        show("cast", () -> (Counter) first.loadClass(counter).getConstructor().newInstance());
        show("handler", () -> run(first, "Thrower"));
        show("array", () -> Class.forName("[[L" + counter + ";", false, first).getClassLoader() == first);
        show("nest", () -> first.loadClass(counter).getNestHost().getName());
        show("module", () -> first.loadClass(counter).getModule() == first.getUnnamedModule());
        show("types", () -> MethodType.methodType(first.loadClass(counter)) == MethodType.methodType(Counter.class));
        show("handle", () -> {
            Class<?> type = first.loadClass(counter);
            var same = MethodHandles.lookup().unreflect(type.getMethod("same", type));
            return same.type().returnType() == type;
        });
        show("proxy", () -> {
            Class<?> shape = first.loadClass("DefinedClasses$Shape");
            Object answer = first.loadClass(counter).getConstructor().newInstance();
            Object proxy = Proxy.newProxyInstance(first, new Class<?>[] {shape}, (self, method, given) -> answer);
            return shape.getMethod("counter").invoke(proxy) == answer && proxy.getClass().getClassLoader() == first;
        });
        show("delegated", () -> run(new Isolating("Crosser"), "Crosser").getClass() == Counter.class);
        show("constraint", () -> run(new Isolating("Passer", "Counter"), "Passer"));
        show("package", () -> run(new Isolating("Peeker"), "Peeker"));
        show("twice", () -> first.define(counter, file(counter)));
        show("wrong name", () -> new Isolating().define("Other", file(plain)));
        show("cut short", () -> new Isolating().define(plain, Arrays.copyOf(file(plain), 40)));
        show("too new", () -> {
            byte[] file = file(plain);
            file[7] = 120;
            return new Isolating().define(plain, file);
        });
        show("no superclass", () -> new Isolating().define(plain, replaced(file(plain), "java/lang/Object", "java/lang/Absent")));
        show("final superclass", () -> new Isolating().define(plain, replaced(file(plain), "java/lang/Object", "java/lang/String")));
        show("unverifiable", () -> {
            Isolating loader = new Isolating();
            loader.define("DefinedClasses$Trouble", replaced(file("DefinedClasses$Harmful"), "Harmful", "Trouble"));
            return run(loader.define("DefinedClasses$Thrower", file("DefinedClasses$Thrower")));
        });
        show("beside", () -> {
            Class<?> made = MethodHandles.lookup().defineClass(replaced(file("DefinedClasses$Peeker"), "Peeker", "Beside"));
            return run(made) + " " + (Class.forName("DefinedClasses$Beside") == made);
        });
        show("hidden", () -> {
            var lookup = MethodHandles.lookup();
            var one = lookup.defineHiddenClassWithClassData(file(plain), 7, true, MethodHandles.Lookup.ClassOption.NESTMATE);
            Class<?> other = lookup.defineHiddenClass(file(plain), false).lookupClass();
            Class<?> type = one.lookupClass();
            return List.of(type.isHidden(), type == other, type.getNestHost(), other.getNestHost() == other,
                    type.getName().startsWith(plain + "/0x"), MethodHandles.classData(one, "_", int.class));
        });
    }
}
