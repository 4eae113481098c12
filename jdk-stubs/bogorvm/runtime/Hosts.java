package bogorvm.runtime;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** The machine's own name and address. It knows no other host. */
public final class Hosts {
    private static final String NAME = "localhost";

    private Hosts() { }

    public static InetAddress local() {
        return named(NAME);
    }

    /** The address with no name, as a network interface has it. */
    public static InetAddress unnamed() {
        return named(null);
    }

    static InetAddress[] lookUp(String name) {
        if (!NAME.equalsIgnoreCase(name)) {
            throw VM.refuse("the program looks up the host " + name
                    + ", and the network has no model; use localhost or a number");
        }
        return new InetAddress[] {named(name)};
    }

    static String nameOf(InetAddress address) {
        if (!address.equals(local())) {
            throw VM.refuse("the program looks up the name of " + address.getHostAddress()
                    + ", and the network has no model; use getHostAddress or getHostString");
        }
        return NAME;
    }

    private static InetAddress named(String name) {
        Library.assume("the machine is called localhost, and its only address is 127.0.0.1");
        try {
            return InetAddress.getByAddress(name, new byte[] {127, 0, 0, 1});
        } catch (UnknownHostException wrongLength) {
            throw new AssertionError(wrongLength);
        }
    }
}
