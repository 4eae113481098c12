// expect: verified
import java.lang.invoke.MethodHandles;

/** A failed lookup has the JVM's linkage error as its cause. */
public class MissingFieldHasCause {
    public static void main(String[] args) throws Throwable {
        try {
            MethodHandles.lookup().findGetter(MissingFieldHasCause.class, "absent", int.class);
        } catch (NoSuchFieldException e) {
            assert e.getCause() instanceof NoSuchFieldError;
        }
    }
}
