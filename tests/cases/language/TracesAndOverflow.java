// expect: output
// why: Stack traces name the right methods and lines (printed relative to base()), and a StackOverflowError can be caught, runs finally blocks and releases monitors.
@SuppressWarnings("serial") public class TracesAndOverflow {
    static int base() { return new Throwable().getStackTrace()[0].getLineNumber(); }

    static void show(String label, Throwable t) {
        System.out.println(label);
        for (StackTraceElement e : t.getStackTrace()) {
            if (!"TracesAndOverflow.java".equals(e.getFileName())) continue;
            String method = e.getMethodName().startsWith("lambda$") ? "lambda" : e.getMethodName();
            System.out.println("  " + e.getClassName() + "." + method + " +" + (e.getLineNumber() - base()));
        }
    }

    static class Custom extends RuntimeException { }

    static class Part {
        static final Throwable DURING_INIT = new Throwable();

        Part(int[] sizes) {
            sizes[0] = 1;
            sizes[1] = 2;
        }
    }

    static int entered, unwound;

    static Custom make() { return new Custom(); }
    static long endless(long n) { return endless(n + 1) + 1; }
    static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }

    static synchronized void guarded() {
        entered++;
        try { guarded(); } finally { unwound++; }
    }

    public static void main(String[] args) {
        System.out.println("frames in main " + new Throwable().getStackTrace().length);
        show("initialiser", Part.DURING_INIT);
        try { new Part(new int[1]); } catch (ArrayIndexOutOfBoundsException e) { show("thrown by the VM", e); }
        Custom made = make();
        try { throw made; } catch (Custom e) { show("where it was made", e); }
        show("refilled", made.fillInStackTrace());
        Runnable r = () -> {
            Object nothing = null;
            nothing.hashCode();
        };
        try { r.run(); } catch (NullPointerException e) { show("through a lambda", e); }
        try { Integer.parseInt("x"); } catch (NumberFormatException e) { show("through the library", e); }
        System.out.println("current " + Thread.currentThread().getStackTrace()[1].getMethodName());
        for (int i = 0; i < 2; i++) {
            try { endless(0); } catch (StackOverflowError e) { System.out.println("overflow in " + e.getStackTrace()[0].getMethodName()); }
        }
        try { guarded(); } catch (StackOverflowError e) {
            System.out.println("unwound " + (entered == unwound) + " held " + Thread.holdsLock(TracesAndOverflow.class));
        }
        System.out.println("still usable " + depth(300));
    }
}
