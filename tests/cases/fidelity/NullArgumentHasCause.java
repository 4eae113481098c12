// expect: verified
// release: 21

/** Reflection runs on method handles, so null for a primitive parameter has a NullPointerException as its cause. */
public class NullArgumentHasCause {
    public static void main(String[] args) throws Throwable {
        try {
            StringBuilder.class.getConstructor(int.class).newInstance((Object) null);
        } catch (IllegalArgumentException e) {
            assert e.getCause() instanceof NullPointerException;
        }
    }
}
