// expect: assertion
import java.nio.ByteBuffer;

public class DirectLostUpdate {
    public static void main(String[] args) throws Exception {
        ByteBuffer counter = ByteBuffer.allocateDirect(4);
        Runnable add = () -> counter.putInt(0, counter.getInt(0) + 1);
        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        assert counter.getInt(0) == 2; // <- here
    }
}
