// expect: output
// why: Handler selection, finally blocks that override a result, and the closing order of try-with-resources.
@SuppressWarnings({"finally", "try"}) public class FinallyAndResources {
    static class Valve implements AutoCloseable {
        final String name;

        Valve(String name) {
            if (name.equals("unbuildable")) throw new IllegalArgumentException(name);
            this.name = name;
            System.out.println("open " + name);
        }

        @Override public void close() {
            System.out.println("close " + name);
            if (name.startsWith("stuck")) throw new IllegalStateException(name);
        }
    }

    static int keepsValue() { int x = 1; try { return x; } finally { x = 2; } }
    static long overrides() { try { throw new Error("dropped"); } finally { return 1L << 40; } }
    static void replaces() { try { throw new Error("dropped"); } finally { throw new RuntimeException("kept"); } }
    static int boom() { throw new ArithmeticException("mid expression"); }

    static void valves(String a, String b, boolean fail) {
        try (Valve first = new Valve(a); Valve absent = null; Valve second = new Valve(b)) {
            if (fail) throw new UnsupportedOperationException("body");
        } catch (IllegalArgumentException | IllegalStateException | UnsupportedOperationException e) {
            System.out.println("caught " + e);
            for (Throwable s : e.getSuppressed()) System.out.println("  suppressed " + s.getMessage());
        } finally {
            System.out.println("done");
        }
    }

    public static void main(String[] args) {
        System.out.println(keepsValue() + " " + overrides());
        try { replaces(); } catch (RuntimeException e) { System.out.println(e.getMessage() + " " + e.getCause()); }
        for (int i = 0; i < 4; i++) {
            try {
                try { if (i == 0) continue; if (i == 2) break; } finally { System.out.println("inner " + i); }
            } finally { System.out.println("outer " + i); }
        }
        long total = 5;
        try { total = total * 3 + (total = 6) + boom(); } catch (ArithmeticException e) { System.out.println("total " + total); }
        try {
            try { throw null; }
            catch (IllegalStateException e) { System.out.println("wrong handler"); }
            catch (NullPointerException e) { throw new Exception("wrapped", e); }
            catch (Exception e) { System.out.println("sibling handler"); }
        } catch (Exception e) { System.out.println(e.getMessage() + " " + e.getCause().getClass().getName()); }
        try { assert total == 0 : total; } catch (AssertionError e) { System.out.println("assert " + e.getMessage()); }
        valves("a", "b", false);
        valves("stuck1", "stuck2", false);
        valves("stuck1", "stuck2", true);
        valves("a", "unbuildable", false);
    }
}
