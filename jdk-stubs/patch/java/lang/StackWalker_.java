package patch.java.lang;

import bogorvm.runtime.Frame;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

public final class StackWalker_ {
    Set<Option> options;

    private StackWalker_() { }

    public Object walk(Function<Stream<StackFrame>, Object> function) {
        try (Stream<StackFrame> frames = Frame.all(options).stream()) {
            return function.apply(frames);
        }
    }

    public void forEach(Consumer<StackFrame> action) {
        Frame.all(options).forEach(action);
    }

    public Class<?> getCallerClass() {
        if (!options.contains(Option.RETAIN_CLASS_REFERENCE)) {
            throw new UnsupportedOperationException("This stack walker does not have RETAIN_CLASS_REFERENCE access");
        }
        List<StackFrame> frames = Frame.all(EnumSet.of(Option.RETAIN_CLASS_REFERENCE));
        if (frames.size() < 2) {
            throw new IllegalCallerException("no caller");
        }
        return frames.get(1).getDeclaringClass();
    }
}
