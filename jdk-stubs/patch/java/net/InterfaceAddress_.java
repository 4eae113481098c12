package patch.java.net;

import java.net.InetAddress;

public final class InterfaceAddress_ {
    InetAddress address;
    short maskLength;

    InterfaceAddress_() { }
}
