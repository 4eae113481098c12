// expect: verified
// flags: -Dshop.mode=test
// assumes: the machine is called localhost
// assumes: the process has the id
// assumes: the JVM has no arguments but
// assumes: the management beans count no
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.List;

public class MachineAnswers {
    public static void main(String[] args) throws Exception {
        InetAddress own = InetAddress.getLocalHost();
        assert own.equals(InetAddress.getByName(own.getHostName())) && own.getCanonicalHostName().equals("localhost");
        assert NetworkInterface.networkInterfaces().allMatch(it -> it.inetAddresses().allMatch(own::equals));
        assert ManagementFactory.getRuntimeMXBean().getName().equals(ProcessHandle.current().pid() + "@localhost");
        assert ProcessHandle.current().info().command().isEmpty();
        assert ManagementFactory.getRuntimeMXBean().getInputArguments().equals(List.of("-ea", "-Dshop.mode=test"));
        assert ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() == 0;
    }
}
