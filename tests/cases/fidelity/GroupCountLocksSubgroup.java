// expect: deadlock
// until: 17

/** activeCount takes the monitor of the group and of each subgroup. */
public class GroupCountLocksSubgroup {
    public static void main(String[] args) throws Throwable {
        ThreadGroup group = new ThreadGroup("all"), subgroup = new ThreadGroup(group, "some");
        Thread counter = new Thread(group::activeCount);
        synchronized (subgroup) {
            counter.start();
            counter.join();
        }
    }
}
