// expect: output
// why: Dense, sparse, char, string and enum switches, including extreme keys, fall-through and equal string hashes.
@SuppressWarnings("fallthrough") public class SwitchForms {
    enum Tide { LOW, RISING, HIGH, FALLING }

    static int dense(int k) {
        int r = 0;
        switch (k) {
            case -2: r += 1;
            case -1: r += 10; break;
            default: r += 100;
            case 1: r += 1000; break;
            case 2: case 3: return -k;
        }
        return r;
    }

    static int top(int k) {
        switch (k) { case 0x7FFFFFFD: return 1; case 0x7FFFFFFE: return 2; case 0x7FFFFFFF: return 3; default: return 0; }
    }

    static int sparse(int k) {
        switch (k) { case 0x80000000: return 1; case -1: return 2; case 1000: return 3; case 0x7FFFFFFF: return 4; default: return 0; }
    }

    static int word(String s) {
        switch (s) { case "Aa": return 1; case "BB": return 2; case "": return 3; case "\0": return 4; default: return 0; }
    }

    static String tide(Tide t) {
        switch (t) { case HIGH: return "sail"; case LOW: case FALLING: return "wait"; default: return "load"; }
    }

    public static void main(String[] args) {
        for (int k : new int[] { Integer.MIN_VALUE, -3, -2, -1, 0, 1, 2, 3, 4, 1000, Integer.MAX_VALUE - 1, Integer.MAX_VALUE }) {
            System.out.println(k + ": " + dense(k) + " " + top(k) + " " + sparse(k));
        }
        for (String s : new String[] { "Aa", new String("BB"), "C#", "", "\0" }) System.out.println(s.hashCode() + ": " + word(s));
        for (Tide t : Tide.values()) System.out.println(t + ": " + tide(t));
        try { word(null); } catch (NullPointerException e) { System.out.println("null string throws"); }
        try { tide(null); } catch (NullPointerException e) { System.out.println("null enum throws"); }
        scan:
        for (char c : "a \uffffb.c".toCharArray()) {
            switch (c) {
                case ' ': continue;
                case '\uffff': System.out.println("top char"); break;
                case '.': break scan;
                default: System.out.println("letter " + c);
            }
        }
    }
}
