package patch.sun.net.www.protocol.file;

public final class Handler_ {
    public Handler_() { }
}
