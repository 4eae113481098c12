// expect: verified
// assumes: no environment variable is set

public class ReflectedEnvironmentIsListed {
    public static void main(String[] args) throws Exception {
        assert System.class.getMethod("getenv", String.class).invoke(null, "PATH") == null;
    }
}
