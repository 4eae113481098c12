package patch.java.io;

final class File_ {
    String path;

    private File_() { }
}
