package patch.sun.net.www.protocol.jar;

import bogorvm.runtime.files.JarConnection;
import java.io.IOException;
import java.net.URL;
import java.net.URLConnection;

public final class Handler_ {
    public Handler_() { }

    native URLConnection openConnection$original(URL url) throws IOException;

    URLConnection openConnection(URL url) throws IOException {
        URLConnection own = JarConnection.open(url);
        return own != null ? own : openConnection$original(url);
    }
}
