// expect: outcomes
// outcome: on
// outcome: off
public class AssertionsTurnedOffLate {
    static class Checked {
        static boolean asserts() {
            boolean isOn = false;
            assert isOn = true;
            return isOn;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> System.out.print(Checked.asserts() ? "on" : "off"));
        other.start();
        ClassLoader.getSystemClassLoader().setClassAssertionStatus("AssertionsTurnedOffLate", false);
        other.join();
    }
}
