package bogorvm.runtime;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * Runs one JUnit 5 test by a script, where the class path has no engine. Each operation is four words: new, call or defer;
 * a level; a class; a method.
 */
final class Jupiter {
    private static final int WORDS = 4;

    /** The instances of the test's classes, by their level of nesting. */
    private final Object[] instances;
    private final Executable[] targets;
    private final int[] levels;
    private final boolean[] deferred;

    /** All reflection happens here, before the first thread starts, so that no schedule repeats it. */
    private Jupiter(String[] script) throws ReflectiveOperationException {
        int count = script.length / WORDS;
        instances = new Object[count];
        targets = new Executable[count];
        levels = new int[count];
        deferred = new boolean[count];
        for (int i = 0; i < count; i++) {
            deferred[i] = script[WORDS * i].equals("defer");
            levels[i] = Integer.parseInt(script[WORDS * i + 1]);
            Class<?> type = Class.forName(script[WORDS * i + 2], false, ClassLoader.getSystemClassLoader());
            if (!script[WORDS * i].equals("new")) {
                targets[i] = type.getDeclaredMethod(script[WORDS * i + 3]);
            } else if (levels[i] == 0) {
                targets[i] = type.getDeclaredConstructor();
            } else {
                targets[i] = type.getDeclaredConstructor(type.getDeclaringClass());
            }
            Tests.open(targets[i]);
        }
    }

    public static void main(String[] script) throws ReflectiveOperationException {
        Jupiter test = new Jupiter(script);
        Throwable abort = null;
        int reached = 0;
        for (; reached < test.targets.length && abort == null; reached++) {
            abort = test.deferred[reached] ? null : test.run(reached);
        }
        while (reached-- > 0) {
            Throwable late = test.deferred[reached] ? test.run(reached) : null;
            abort = abort == null ? late : abort;
        }
        Tests.end(abort == null ? null : Tests.reasonOf(abort));
    }

    /** Gives the assumption that failed, if one did. */
    private Throwable run(int index) throws ReflectiveOperationException {
        int level = levels[index];
        try {
            if (targets[index] instanceof Constructor<?> constructor) {
                instances[level] = level == 0 ? constructor.newInstance() : constructor.newInstance(instances[level - 1]);
            } else {
                ((Method) targets[index]).invoke(instances[level]);
            }
            return null;
        } catch (InvocationTargetException wrapper) {
            Tests.failUnlessAborted(wrapper.getCause());
            return wrapper.getCause();
        }
    }
}
