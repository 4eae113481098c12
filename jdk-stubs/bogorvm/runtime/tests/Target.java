package bogorvm.runtime.tests;

import bogorvm.runtime.Tests;
import bogorvm.runtime.VM;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/**
 * The test that a harness is to run, and how that has gone. The words of a harness are: whether conditions count, the
 * invocation, the method's name and parameter types, and its class after those that enclose its instance.
 */
public final class Target {
    /** In place of an invocation: list them, run the first only, run all, or run all after the number that follows. */
    private static final String LIST = "?", FIRST = "first", ALL = "", AFTER = ">";

    /** Whether the test runs although it is disabled. */
    public static boolean ignoresConditions;

    final String invocation;
    final String name;
    final Class<?> type;
    final List<Class<?>> enclosing = new ArrayList<>();
    private final String parameters;

    private boolean hasFinished;
    /** Why the framework has given the test up, or null. */
    private String abort;

    Target(String[] words) throws ClassNotFoundException {
        ignoresConditions = Boolean.parseBoolean(words[0]);
        invocation = words[1];
        name = words[2];
        parameters = words[3];
        for (int i = 4; i < words.length; i++) {
            enclosing.add(Class.forName(words[i], false, ClassLoader.getSystemClassLoader()));
        }
        type = enclosing.remove(enclosing.size() - 1);
    }

    boolean isListing() {
        return invocation.equals(LIST);
    }

    boolean wantsFirst() {
        return invocation.equals(FIRST);
    }

    boolean wantsOne() {
        return !isListing() && !wantsFirst() && !invocation.equals(ALL) && !invocation.startsWith(AFTER);
    }

    /** How many invocations at the start are left out, unless just one is wanted. */
    int leftOut() {
        return invocation.startsWith(AFTER) ? Integer.parseInt(invocation.substring(AFTER.length())) : 0;
    }

    /** For a harness whose keys are the positions of the invocations. */
    boolean wants(int position) {
        return wantsOne() ? invocation.equals(Integer.toString(position)) : position >= leftOut();
    }

    Method method() {
        Method found = methodIn(type);
        if (found == null) {
            throw notATest("JUnit");
        }
        return found;
    }

    private Method methodIn(Class<?> holder) {
        for (Method method : holder.getDeclaredMethods()) {
            if (method.getName().equals(name) && !method.isBridge() && descriptorOf(method).equals(parameters)) {
                return method;
            }
        }
        Method found = holder.getSuperclass() == null ? null : methodIn(holder.getSuperclass());
        for (Class<?> each : holder.getInterfaces()) {
            found = found == null ? methodIn(each) : found;
        }
        return found;
    }

    private static String descriptorOf(Method method) {
        StringBuilder text = new StringBuilder();
        for (Class<?> parameter : method.getParameterTypes()) {
            text.append(parameter.descriptorString());
        }
        return text.toString();
    }

    /** Runners name an invocation after its method, as in {@code add[2]} or {@code add(1, 2)}. */
    boolean isNamedBy(String text) {
        return text != null && text.startsWith(name)
                && (text.length() == name.length() || !Character.isJavaIdentifierPart(text.charAt(name.length())));
    }

    /** `key` is what selects the invocation in a later run. */
    void list(String key, String title) {
        VM.listInvocation(key, String.valueOf(title));
    }

    void finished() {
        hasFinished = true;
    }

    /** Ends the run, unless the exception is a failed assumption. */
    void threw(Throwable exception) {
        Tests.failUnlessAborted(exception);
        aborted(Tests.reasonOf(exception));
    }

    void aborted(String reason) {
        abort = abort == null ? reason : abort;
    }

    Error notATest(String framework) {
        return VM.refuse(framework + " does not take " + name + " for a test");
    }

    void end(String framework) {
        if (!hasFinished && abort == null && !isListing()) {
            if (leftOut() == 0) {
                throw notATest(framework);
            }
            aborted("it has fewer invocations");
        }
        Tests.end(abort);
    }
}
