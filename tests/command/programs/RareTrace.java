import bogorvm.Verify;

/** Fails if a stack trace still names a method that only one of many runs has called. */
public class RareTrace {
    static Throwable common() {
        return new RuntimeException();
    }

    static Throwable rare() {
        return new RuntimeException();
    }

    public static void main(String[] args) {
        common().getStackTrace();
        int pick = 32 * Verify.choose(0, 31) + Verify.choose(0, 31);
        Throwable made = pick == Integer.parseInt(args[0]) ? rare() : common();
        Verify.chooseBoolean();
        Verify.chooseBoolean();
        assert made.getStackTrace()[0].getMethodName().equals("common");
    }
}
