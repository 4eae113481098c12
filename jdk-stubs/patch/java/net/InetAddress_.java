package patch.java.net;

import bogorvm.runtime.Hosts;
import java.net.InetAddress;

public final class InetAddress_ {
    private InetAddress_() { }

    /** The JDK's version keeps its answer for a few seconds, which would bring the clock into the state. */
    public static InetAddress getLocalHost() {
        return Hosts.local();
    }
}
