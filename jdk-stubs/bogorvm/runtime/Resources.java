package bogorvm.runtime;

import bogorvm.runtime.files.Host;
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

/**
 * URLs of resources, which tell nothing of the host. Those of the class path are {@code file:} and {@code jar:} URLs of the
 * program's own files. This class handles the JDK's, which are {@code jrt:/MODULE/NAME}.
 */
public final class Resources extends URLStreamHandler {
    private static final String JDK = "jrt";
    private static final String JAR_ENDING = ".jar";

    private Resources() { }

    /** Null for any other protocol. */
    public static URLStreamHandler handler(String protocol) {
        return protocol.equals(JDK) ? new Resources() : null;
    }

    public static URL first(String name, boolean inJdk) {
        String[] paths = find(name, inJdk);
        return paths.length == 0 ? null : url(paths[0], inJdk);
    }

    public static Enumeration<URL> all(String name, boolean inJdk) {
        List<URL> urls = new ArrayList<>();
        for (String path : find(name, inJdk)) {
            urls.add(url(path, inJdk));
        }
        return Collections.enumeration(urls);
    }

    private static String[] find(String name, boolean inJdk) {
        return inJdk ? Library.findResources(name, true) : Host.findResources(name);
    }

    public static InputStream openInJdk(String name) {
        String[] paths = Library.findResources(name, true);
        return paths.length == 0 ? null : new ByteArrayInputStream(Library.readResource(paths[0], true));
    }

    /** Its location is the jar or folder of the class path that holds the class. */
    public static ProtectionDomain domainOf(Class<?> type) {
        String[] paths = Host.findResources(type.getNestHost().getName().replace('.', '/') + ".class");
        URL root = paths.length == 0 ? null : url(entryOf(paths[0]), false);
        return new ProtectionDomain(new CodeSource(root, (Certificate[]) null), null, type.getClassLoader(), null);
    }

    /** The start of a resource's path: {@code /classpath/N/} or {@code /classpath/N.jar}. */
    private static String entryOf(String path) {
        int end = path.indexOf('/', path.indexOf('/', 1) + 1);
        return end < 0 ? path : path.substring(0, path.charAt(end - 1) == '!' ? end - 1 : end + 1);
    }

    /** Each URL gets a handler of its own, since looking one up takes a lock that all threads share. */
    private static URL url(String path, boolean inJdk) {
        try {
            if (inJdk) {
                return new URL(JDK, null, -1, path, new Resources());
            }
            String entry = entryOf(path);
            if (entry.endsWith(JAR_ENDING) && !entry.equals(path)) {
                Object handler = new patch.sun.net.www.protocol.jar.Handler_();
                return new URL("jar", "", -1, "file:" + path, (URLStreamHandler) handler);
            }
            Object handler = new patch.sun.net.www.protocol.file.Handler_();
            return new URL("file", "", -1, path, (URLStreamHandler) handler);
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
                content = Library.readResource(url.getPath(), true);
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
