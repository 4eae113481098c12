package patch.java.net;

import bogorvm.runtime.Resources;
import java.net.URLStreamHandler;

public final class URL_ {
    private URL_() { }

    static native URLStreamHandler getURLStreamHandler$original(String protocol);

    static URLStreamHandler getURLStreamHandler(String protocol) {
        URLStreamHandler own = Resources.handler(protocol);
        return own != null ? own : getURLStreamHandler$original(protocol);
    }
}
