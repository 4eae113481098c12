// expect: verified
// flags: --races error
// why: the JDK makes these answers on first use, and none of that is a race of the program's.
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.nio.ByteBuffer;

public class ThreadsAskAtOnce {
    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> ask(1));
        other.start();
        ask(2);
        other.join();
    }

    static void ask(int value) {
        ByteBuffer own = ByteBuffer.allocateDirect(4).putInt(0, value);
        assert ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-ea");
        assert ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getCommitted() > 0;
        assert ModuleLayer.boot().findModule("java.base").isPresent();
        assert InetAddress.getLoopbackAddress().getHostName().equals("localhost");
        assert ProcessHandle.current().isAlive();
        assert own.getInt(0) == value;
    }
}
