package bogorvm.runtime.files;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.NoSuchFileException;
import java.util.jar.JarFile;

/** Reads a resource in a jar of the class path. The JDK's connection would put the jar's whole directory into the state. */
public final class JarConnection extends JarURLConnection {
    private String path;
    private JarFile jar;

    private JarConnection(URL url) throws MalformedURLException {
        super(url);
    }

    /** Null for a URL that does not lead into such a jar. */
    public static JarConnection open(URL url) throws MalformedURLException {
        String file = url.getFile();
        int end = file.indexOf("!/");
        boolean isOurs = end >= 0 && file.startsWith("file:" + Tree.CLASS_PATH + "/")
                && file.indexOf('/', ("file:" + Tree.CLASS_PATH + "/").length()) == end + 1;
        return isOurs ? new JarConnection(url) : null;
    }

    @Override
    public void connect() throws IOException {
        if (connected) {
            return;
        }
        String archive = getJarFileURL().getPath();
        if (Host.size(archive) < 0) {
            throw new NoSuchFileException(archive);
        }
        path = getEntryName() == null ? archive : archive + "!/" + getEntryName();
        if (Host.size(path) < 0) {
            throw new FileNotFoundException("JAR entry " + getEntryName() + " not found in " + archive);
        }
        connected = true;
    }

    @Override
    public JarFile getJarFile() throws IOException {
        connect();
        if (jar == null) {
            jar = new JarFile(getJarFileURL().getPath());
        }
        return jar;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        connect();
        if (getEntryName() == null) {
            throw new IOException("no entry name specified");
        }
        return new ByteArrayInputStream(Host.read(path, 0, Integer.MAX_VALUE));
    }

    @Override
    public long getContentLengthLong() {
        try {
            connect();
            return Host.size(path);
        } catch (IOException absent) {
            return -1;
        }
    }

    @Override
    public String getContentType() {
        String type = getEntryName() == null ? "x-java/jar" : guessContentTypeFromName(getEntryName());
        return type == null ? "content/unknown" : type;
    }

    /** As with the JDK's connection, these are the jar's own, such as when it was changed. */
    @Override
    public String getHeaderField(String name) {
        try {
            return getJarFileURL().openConnection().getHeaderField(name);
        } catch (IOException absent) {
            return null;
        }
    }
}
