// expect: verified
// assumes: no strings of its own

public class JvmStringsAreListed {
    public static void main(String[] args) throws Exception {
        String module = new StringBuilder("jdk.").append("compiler").toString();
        assert module.intern() == module;
    }
}
