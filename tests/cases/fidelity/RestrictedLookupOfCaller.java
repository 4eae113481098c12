// expect: exception java.lang.IllegalAccessException
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class RestrictedLookupOfCaller {
    public static void main(String[] args) throws Exception {
        MethodType type = MethodType.methodType(Class.class, String.class);
        try {
            MethodHandles.lookup().findStatic(Class.class, "forName", type);
        } catch (IllegalAccessException denied) {
            assert false;
        }
        MethodHandles.publicLookup().findStatic(Class.class, "forName", type);
    }
}
