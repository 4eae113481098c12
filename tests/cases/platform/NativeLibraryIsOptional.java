// expect: verified
// assumes: loading the native library fastsum fails
public class NativeLibraryIsOptional {
    public static void main(String[] args) {
        boolean isLoaded = true;
        try {
            System.loadLibrary("fastsum");
        } catch (UnsatisfiedLinkError absent) {
            isLoaded = false;
        }
        assert !isLoaded;
    }
}
