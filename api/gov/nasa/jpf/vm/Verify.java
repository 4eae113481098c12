package gov.nasa.jpf.vm;

/** Lets drivers that were written for Java PathFinder run unchanged. See {@link bogorvm.Verify}. */
public final class Verify {
    private Verify() { }

    public static boolean isRunningInJPF() {
        return bogorvm.Verify.isChecking();
    }

    public static int getInt(int min, int max) {
        return bogorvm.Verify.choose(min, max);
    }

    public static int random(int max) {
        return getInt(0, max);
    }

    public static boolean getBoolean() {
        return bogorvm.Verify.chooseBoolean();
    }

    public static boolean getBoolean(boolean falseFirst) {
        return getBoolean();
    }

    public static boolean randomBool() {
        return getBoolean();
    }

    public static int getIntFromList(int... values) {
        return values[getInt(0, values.length - 1)];
    }

    public static long getLongFromList(long... values) {
        return values[getInt(0, values.length - 1)];
    }

    public static float getFloatFromList(float... values) {
        return values[getInt(0, values.length - 1)];
    }

    public static double getDoubleFromList(double... values) {
        return values[getInt(0, values.length - 1)];
    }

    public static void ignoreIf(boolean condition) {
        bogorvm.Verify.assume(!condition);
    }

    public static void beginAtomic() {
        bogorvm.Verify.beginAtomic();
    }

    public static void endAtomic() {
        bogorvm.Verify.endAtomic();
    }

    public static void assertTrue(boolean condition) {
        if (!condition) {
            throw new AssertionError();
        }
    }

    public static void assertTrue(String message, boolean condition) {
        if (!condition) {
            throw new AssertionError(message);
        }
    }

    public static void setHeuristicSearchValue(int value) {
        bogorvm.Verify.heuristic(value);
    }

    public static void resetHeuristicSearchValue() {
        bogorvm.Verify.heuristic(0);
    }

    public static void interesting(boolean condition) {
        if (condition) {
            bogorvm.Verify.heuristic(Integer.MIN_VALUE);
        }
    }

    public static void boring(boolean condition) {
        if (condition) {
            bogorvm.Verify.heuristic(Integer.MAX_VALUE);
        }
    }

    /** Every switch that could matter is explored anyway. */
    public static void breakTransition(String reason) { }

    public static void print(String text) {
        System.out.print(text);
    }

    public static void print(String text, int value) {
        System.out.print(text + " : " + value);
    }

    public static void print(String text, boolean value) {
        System.out.print(text + " : " + value);
    }

    public static void print(String... texts) {
        System.out.print(String.join("", texts));
    }

    public static void threadPrint(String text) {
        System.out.print(Thread.currentThread().getName() + ": " + text);
    }

    public static void threadPrintln(String text) {
        System.out.println(Thread.currentThread().getName() + ": " + text);
    }

    /** A report shows what the failing run has printed, so there is nothing to do. */
    public static void printPathOutput(String message) { }

    public static void printPathOutput(boolean condition, String message) { }

    public static void println(String text) {
        System.out.println(text);
    }

    public static void println() {
        System.out.println();
    }

    // These keep values across backtracking, or end the search. A check that reaches one says unsupported.
    public static native int incrementCounter(int id);

    public static native int getCounter(int id);

    public static native void resetCounter(int id);

    public static native void setCounter(int id, int value);

    public static native void terminateSearch();
}
