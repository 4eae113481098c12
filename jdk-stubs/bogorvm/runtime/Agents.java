package bogorvm.runtime;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import patch.java.lang.reflect.AccessibleObject_;
import patch.jdk.internal.module.Modules_;

/** The Instrumentation of an agent that the program attaches to itself, as mocking libraries do. */
public final class Agents implements Instrumentation {
    private static final Transformer[] NONE = {};
    /** Those of all agents, in the order in which they were added. The array is replaced, never changed. */
    private static volatile Transformer[] transformers = NONE;

    private final boolean redefines;
    private final boolean retransforms;

    private record Transformer(Agents owner, ClassFileTransformer code, boolean retransforms) { }

    private Agents(Attributes manifest) {
        redefines = Boolean.parseBoolean(manifest.getValue("Can-Redefine-Classes"));
        retransforms = Boolean.parseBoolean(manifest.getValue("Can-Retransform-Classes"));
    }

    /** Null if the class cannot be changed. */
    private static native byte[] fileOf(Class<?> type);

    /** Checks the new file, which must be private to the caller, and gives the key of that redefinition. */
    private static native long prepare(Class<?> type, byte[] file);

    /** Gives the class's name. */
    private static native String append(byte[] file);

    private static native Class<?> appended(String name);

    static void load(String jar, String options) throws AgentLoadException, AgentInitializationException {
        Attributes attributes;
        try (JarFile file = new JarFile(jar, false)) {
            Manifest manifest = file.getManifest();
            attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException unreadable) {
            throw new AgentLoadException("Agent JAR not found or no Agent-Class attribute");
        }
        String name = attributes.getValue("Agent-Class");
        if (name == null) {
            throw new AgentLoadException("Agent JAR not found or no Agent-Class attribute");
        } else if (attributes.getValue("Boot-Class-Path") != null) {
            throw VM.refuse("an agent's Boot-Class-Path has no model");
        }
        Library.assume("an agent starts in the thread that attaches it, and sees only the classes that it asks to change");
        try {
            start(Class.forName(name, false, ClassLoader.getSystemClassLoader()), options, new Agents(attributes));
        } catch (ClassNotFoundException absent) {
            throw VM.refuse("the agent " + name + " is not on the class path; add its jar with --class-path");
        } catch (ReflectiveOperationException failure) {
            throw new AgentInitializationException("Agent JAR loaded but agent failed to initialize");
        }
    }

    private static void start(Class<?> agent, String options, Instrumentation instrumentation)
            throws NoSuchMethodException, IllegalAccessException, InvocationTargetException {
        Method main;
        try {
            main = agent.getDeclaredMethod("agentmain", String.class, Instrumentation.class);
        } catch (NoSuchMethodException absent) {
            main = agent.getDeclaredMethod("agentmain", String.class);
        }
        ((AccessibleObject_) (Object) main).override = true;
        main.invoke(null, main.getParameterCount() == 2 ? new Object[] {options, instrumentation} : new Object[] {options});
    }

    @Override
    public void addTransformer(ClassFileTransformer code) {
        addTransformer(code, false);
    }

    @Override
    public void addTransformer(ClassFileTransformer code, boolean canRetransform) {
        Objects.requireNonNull(code);
        require(retransforms || !canRetransform, "adding retransformable transformers");
        synchronized (NONE) {
            List<Transformer> all = new ArrayList<>(List.of(transformers));
            all.add(new Transformer(this, code, canRetransform));
            transformers = all.toArray(NONE);
        }
    }

    @Override
    public boolean removeTransformer(ClassFileTransformer code) {
        Objects.requireNonNull(code);
        synchronized (NONE) {
            List<Transformer> all = new ArrayList<>(List.of(transformers));
            for (int i = all.size() - 1; i >= 0; i--) {
                if (all.get(i).owner == this && all.get(i).code == code) {
                    all.remove(i);
                    transformers = all.toArray(NONE);
                    return true;
                }
            }
            return false;
        }
    }

    private static void require(boolean isSupported, String what) {
        if (!isSupported) {
            throw new UnsupportedOperationException(what + " is not supported in this environment");
        }
    }

    @Override
    public void retransformClasses(Class<?>... types) throws UnmodifiableClassException {
        require(retransforms, "retransformClasses");
        change(types.clone(), new byte[types.length][]);
    }

    @Override
    public void redefineClasses(ClassDefinition... definitions) throws UnmodifiableClassException {
        require(redefines, "redefineClasses");
        Class<?>[] types = new Class<?>[definitions.length];
        byte[][] files = new byte[types.length][];
        for (int i = 0; i < types.length; i++) {
            types[i] = definitions[i].getDefinitionClass();
            files[i] = definitions[i].getDefinitionClassFile().clone();
        }
        change(types, files);
    }

    /** Changes all of the classes or none. One without a file is retransformed. */
    private void change(Class<?>[] types, byte[][] files) throws UnmodifiableClassException {
        long[] keys = new long[types.length];
        for (int i = 0; i < types.length; i++) {
            if (!isModifiableClass(types[i])) {
                throw new UnmodifiableClassException(types[i].getName());
            }
            files[i] = files[i] == null ? Loaders.details(types[i]).file : transform(types[i], files[i], false);
            keys[i] = prepare(types[i], transform(types[i], files[i] == null ? fileOf(types[i]) : files[i], true));
        }
        if (Library.isSearching()) {
            Library.assume("no thread calls a class's methods at the moment at which an agent or a mock changes them");
        }
        for (int i = 0; i < types.length; i++) {
            Loaders.details(types[i]).file = files[i];
            Loaders.details(types[i]).redefinition = keys[i];
        }
    }

    /** Gives a private array. */
    private static byte[] transform(Class<?> type, byte[] file, boolean retransforming) {
        for (Transformer each : transformers) {
            try {
                byte[] changed = each.retransforms != retransforming ? null : each.code.transform(type.getModule(),
                        type.getClassLoader(), type.getName().replace('.', '/'), type, type.getProtectionDomain(),
                        file.clone());
                file = changed == null ? file : changed;
            } catch (Throwable ignored) {
                // A transformer that throws has changed nothing.
            }
        }
        return file.clone();
    }

    @Override
    public boolean isRetransformClassesSupported() {
        return retransforms;
    }

    @Override
    public boolean isRedefineClassesSupported() {
        return redefines;
    }

    @Override
    public boolean isModifiableClass(Class<?> type) {
        return fileOf(type) != null;
    }

    @Override
    public void appendToBootstrapClassLoaderSearch(JarFile jar) {
        List<String> names = new ArrayList<>();
        for (JarEntry entry : Collections.list(jar.entries())) {
            if (entry.getName().endsWith(".class") && !entry.getName().endsWith("module-info.class")) {
                try (InputStream content = jar.getInputStream(entry)) {
                    names.add(append(content.readAllBytes()));
                } catch (IOException unreadable) {
                    throw new UncheckedIOException(unreadable);
                }
            }
        }
        for (String name : names) {
            Loaders.bind(Loaders.binding(Loaders.BOOT, name), appended(name), false);
        }
    }

    @Override
    public boolean isModifiableModule(Module module) {
        return Objects.requireNonNull(module) != null;
    }

    @Override
    public void redefineModule(Module module, Set<Module> reads, Map<String, Set<Module>> exports,
            Map<String, Set<Module>> opens, Set<Class<?>> uses, Map<Class<?>, List<Class<?>>> provides) {
        if (!module.isNamed()) {
            return;
        } else if (!provides.isEmpty()) {
            throw VM.refuse("an agent that adds providers to a module has no model");
        }
        for (Module other : reads) {
            Modules_.addReads(module, other);
        }
        exports.forEach((name, others) -> others.forEach(other -> Modules_.addExports(module, name, other)));
        opens.forEach((name, others) -> others.forEach(other -> Modules_.addOpens(module, name, other)));
        for (Class<?> service : uses) {
            Modules_.addUses(module, service);
        }
    }

    @Override
    public boolean isNativeMethodPrefixSupported() {
        return false;
    }

    @Override
    public void setNativeMethodPrefix(ClassFileTransformer code, String prefix) {
        require(false, "setNativeMethodPrefix");
    }

    @Override
    public void appendToSystemClassLoaderSearch(JarFile jar) {
        throw VM.refuse("an agent that extends the class path has no model; add the jar with --class-path");
    }

    @Override
    public Class<?>[] getAllLoadedClasses() {
        throw VM.refuse("an agent's list of the loaded classes has no model");
    }

    @Override
    public Class<?>[] getInitiatedClasses(ClassLoader loader) {
        return getAllLoadedClasses();
    }

    @Override
    public long getObjectSize(Object object) {
        throw VM.refuse("the size of an object has no model");
    }
}
