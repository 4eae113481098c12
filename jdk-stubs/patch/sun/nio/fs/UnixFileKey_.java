package patch.sun.nio.fs;

final class UnixFileKey_ {
    UnixFileKey_(long device, long number) { }
}
