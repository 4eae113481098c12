// expect: output
// why: Libraries register their own beans with the platform server, and JMX calls them reflectively.
import java.lang.management.ManagementFactory;
import javax.management.*;

public class ManagementBeans {
    public interface GaugeMXBean {
        int getLevel();

        void setLevel(int level);

        void fail();
    }

    public static class Gauge implements GaugeMXBean {
        private int level;

        @Override public int getLevel() { return level; }

        @Override public void setLevel(int level) { this.level = level; }

        @Override public void fail() { throw new IllegalStateException("stuck"); }
    }

    public static void main(String[] args) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        System.out.println(MBeanServerFactory.findMBeanServer(null).contains(server));
        ObjectName name = new ObjectName("com.example:type=Gauge");
        server.registerMBean(new Gauge(), name);
        try {
            server.registerMBean(new Gauge(), name);
        } catch (InstanceAlreadyExistsException e) {
            System.out.println(e);
        }
        server.setAttribute(name, new Attribute("Level", 7));
        System.out.println(server.getAttribute(name, "Level"));
        try {
            server.invoke(name, "fail", null, null);
        } catch (RuntimeMBeanException e) {
            System.out.println(e.getCause());
        }
        System.out.println(server.queryNames(new ObjectName("com.example:*"), null));
        server.unregisterMBean(name);
        System.out.println(server.isRegistered(name));
        System.out.println(MBeanServerFactory.newMBeanServer().getMBeanCount());
    }
}
