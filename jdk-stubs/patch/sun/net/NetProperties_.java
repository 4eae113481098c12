package patch.sun.net;

import java.util.Properties;

/** Only connections heed the JDK's net.properties, and the reason for refusing them should not be a file. */
public final class NetProperties_ {
    private static Properties props = new Properties();

    private NetProperties_() { }
}
