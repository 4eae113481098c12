// expect: deadlock
// why: working out a default serialVersionUID initialises the class, so it waits for the initialiser that waits for it.
import java.io.ObjectStreamClass;
import java.io.Serializable;

public class SerialVersionInitialises {
    static class Describer extends Thread {
        @Override
        public void run() {
            ObjectStreamClass.lookup(Message.class).getSerialVersionUID();
        }
    }

    @SuppressWarnings("serial")
    static class Message implements Serializable {
        static {
            Thread describer = new Describer();
            describer.start();
            try {
                describer.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public static void main(String[] args) {
        new Message();
    }
}
