// expect: verified
// release: 21
// assumes: weak references clear only

public class WeakSubgroupIsListed {
    public static void main(String[] args) throws Exception {
        ThreadGroup parent = new ThreadGroup("parent");
        new ThreadGroup(parent, "child");
        assert parent.activeGroupCount() == 1;
    }
}
