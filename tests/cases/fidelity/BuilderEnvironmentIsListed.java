// expect: verified
// assumes: no environment variable is set

public class BuilderEnvironmentIsListed {
    public static void main(String[] args) throws Exception {
        assert new ProcessBuilder().environment().isEmpty();
    }
}
