package bogorvm.runtime;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A frame as a StackWalker shows it. */
public final class Frame implements StackWalker.StackFrame {
    private final StackTraceElement element;
    private final Class<?> declarer;
    private final String descriptor;
    private final int offset;
    private final Set<StackWalker.Option> options;

    private Frame(Object[] frames, int at, Set<StackWalker.Option> options) {
        element = (StackTraceElement) frames[at];
        declarer = (Class<?>) frames[at + 1];
        descriptor = (String) frames[at + 2];
        offset = ((int[]) frames[at + 3])[0];
        this.options = options;
    }

    /** The running thread's frames below the walker's own, from the top. */
    public static List<StackWalker.StackFrame> all(Set<StackWalker.Option> options) {
        boolean showsReflection = options.contains(StackWalker.Option.SHOW_REFLECT_FRAMES)
                || options.contains(StackWalker.Option.SHOW_HIDDEN_FRAMES);
        Object[] frames = Reflect.frames();
        List<StackWalker.StackFrame> shown = new ArrayList<>();
        for (int at = 0; at < frames.length; at += 4) {
            Object type = frames[at + 1];
            boolean isReflection = type == Method.class || type == Constructor.class;
            if (!(type == StackWalker.class && shown.isEmpty()) && (showsReflection || !isReflection)) {
                shown.add(new Frame(frames, at, options));
            }
        }
        return shown;
    }

    /** The stacks of several threads, each taken at its own moment. */
    static StackTraceElement[][] stacksOf(Thread[] threads) {
        StackTraceElement[][] stacks = new StackTraceElement[threads.length][];
        for (int i = 0; i < stacks.length; i++) {
            stacks[i] = Reflect.stackOf(threads[i]);
        }
        return stacks;
    }

    /** Gives the value, unless the walker was told to drop what it knows of methods. */
    private <T> T ofMethod(T value) {
        for (StackWalker.Option option : options) {
            if (option.name().equals("DROP_METHOD_INFO")) {
                throw new UnsupportedOperationException("Method information is not available");
            }
        }
        return value;
    }

    @Override
    public String getClassName() {
        return element.getClassName();
    }

    @Override
    public Class<?> getDeclaringClass() {
        if (!options.contains(StackWalker.Option.RETAIN_CLASS_REFERENCE)) {
            throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
        }
        return declarer;
    }

    @Override
    public String getMethodName() {
        return ofMethod(element).getMethodName();
    }

    @Override
    public MethodType getMethodType() {
        getDeclaringClass();
        return Reflect.describedType(getDescriptor());
    }

    @Override
    public String getDescriptor() {
        return ofMethod(descriptor);
    }

    @Override
    public int getByteCodeIndex() {
        return ofMethod(offset);
    }

    @Override
    public String getFileName() {
        return ofMethod(element).getFileName();
    }

    @Override
    public int getLineNumber() {
        return ofMethod(element).getLineNumber();
    }

    @Override
    public boolean isNativeMethod() {
        return ofMethod(element).isNativeMethod();
    }

    @Override
    public StackTraceElement toStackTraceElement() {
        return ofMethod(element);
    }

    @Override
    public String toString() {
        return element.toString();
    }
}
