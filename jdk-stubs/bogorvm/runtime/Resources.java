package bogorvm.runtime;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** URLs of resources: {@code classpath:/POSITION/NAME} and {@code jrt:/MODULE/NAME}. They tell nothing of the host. */
public final class Resources extends URLStreamHandler {
    private static final String CLASS_PATH = "classpath";
    private static final String JDK = "jrt";

    private Resources() { }

    /** Null for any other protocol. */
    public static URLStreamHandler handler(String protocol) {
        return protocol.equals(CLASS_PATH) || protocol.equals(JDK) ? new Resources() : null;
    }

    public static URL first(String name, boolean inJdk) {
        String[] paths = Library.findResources(name, inJdk);
        return paths.length == 0 ? null : url(paths[0], inJdk);
    }

    public static Enumeration<URL> all(String name, boolean inJdk) {
        List<URL> urls = new ArrayList<>();
        for (String path : Library.findResources(name, inJdk)) {
            urls.add(url(path, inJdk));
        }
        return Collections.enumeration(urls);
    }

    public static InputStream openInJdk(String name) {
        String[] paths = Library.findResources(name, true);
        return paths.length == 0 ? null : new ByteArrayInputStream(Library.readResource(paths[0], true));
    }

    /** Its location is the root of the class path's entry that holds the class. */
    public static ProtectionDomain domainOf(Class<?> type) {
        String[] paths = Library.findResources(type.getNestHost().getName().replace('.', '/') + ".class", false);
        URL root = paths.length == 0 ? null : url(paths[0].substring(0, paths[0].indexOf('/', 1) + 1), false);
        return new ProtectionDomain(new CodeSource(root, (Certificate[]) null), null, type.getClassLoader(), null);
    }

    private static URL url(String path, boolean inJdk) {
        try {
            return new URL(inJdk ? JDK : CLASS_PATH, null, -1, path, new Resources());
        } catch (MalformedURLException impossible) {
            throw new InternalError(impossible);
        }
    }

    @Override
    protected URLConnection openConnection(URL url) {
        return new Connection(url);
    }

    private static final class Connection extends URLConnection {
        private byte[] content;

        Connection(URL url) {
            super(url);
        }

        @Override
        public void connect() throws IOException {
            if (!connected) {
                content = Library.readResource(url.getPath(), url.getProtocol().equals(JDK));
                if (content == null) {
                    throw new FileNotFoundException(url.toString());
                }
                connected = true;
            }
        }

        @Override
        public InputStream getInputStream() throws IOException {
            connect();
            return new ByteArrayInputStream(content);
        }

        @Override
        public long getContentLengthLong() {
            try {
                connect();
                return content.length;
            } catch (IOException absent) {
                return -1;
            }
        }
    }
}
