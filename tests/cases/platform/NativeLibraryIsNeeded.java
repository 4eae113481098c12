// expect: unsupported
// why: the library may well be there on the user's machine, so its absence is no fault of the program.
public class NativeLibraryIsNeeded {
    public static void main(String[] args) {
        System.loadLibrary("fastsum");
    }
}
