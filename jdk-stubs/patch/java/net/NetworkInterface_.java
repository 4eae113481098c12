package patch.java.net;

import bogorvm.runtime.Hosts;
import java.net.InetAddress;

/** The machine has the loopback interface, and no other. */
public final class NetworkInterface_ {
    private static final String NAME = "lo";
    private static final int INDEX = 1;
    private static final short MASK_LENGTH = 8;
    private static final int MTU = 65_536;

    private String displayName;
    private InterfaceAddress_[] bindings;
    private NetworkInterface_[] childs;

    private NetworkInterface_(String name, int index, InetAddress[] addresses) { }

    private static NetworkInterface_ loopback() {
        InterfaceAddress_ binding = new InterfaceAddress_();
        binding.address = Hosts.unnamed();
        binding.maskLength = MASK_LENGTH;
        NetworkInterface_ loopback = new NetworkInterface_(NAME, INDEX, new InetAddress[] {binding.address});
        loopback.displayName = NAME;
        loopback.bindings = new InterfaceAddress_[] {binding};
        loopback.childs = new NetworkInterface_[0];
        return loopback;
    }

    /** Makes the interface in either case, since its absence rests on the same assumption. */
    private static NetworkInterface_ loopbackIf(boolean isAsked) {
        NetworkInterface_ loopback = loopback();
        return isAsked ? loopback : null;
    }

    static NetworkInterface_[] getAll() {
        return new NetworkInterface_[] {loopback()};
    }

    static NetworkInterface_ getByName0(String name) {
        return loopbackIf(name.equals(NAME));
    }

    static NetworkInterface_ getByIndex0(int index) {
        return loopbackIf(index == INDEX);
    }

    static NetworkInterface_ getByInetAddress0(InetAddress address) {
        return loopbackIf(boundInetAddress0(address));
    }

    static boolean boundInetAddress0(InetAddress address) {
        return address.equals(Hosts.unnamed());
    }

    static boolean isUp0(String name, int index) {
        return true;
    }

    static boolean isLoopback0(String name, int index) {
        return true;
    }

    static boolean supportsMulticast0(String name, int index) {
        return false;
    }

    static boolean isP2P0(String name, int index) {
        return false;
    }

    static byte[] getMacAddr0(byte[] address, String name, int index) {
        return null;
    }

    static int getMTU0(String name, int index) {
        return MTU;
    }
}
