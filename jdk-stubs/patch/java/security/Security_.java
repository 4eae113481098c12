package patch.java.security;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.Properties;

public final class Security_ {
    static Properties props;

    private Security_() { }

    /** From Java 24, which reads the file through a channel. */
    static final class SecPropLoader {
        static void loadMaster() throws IOException {
            props.load(new FileInputStream(System.getProperty("java.home") + "/conf/security/java.security"));
        }
    }
}
