// expect: verified
// flags: --races error
// why: The check and the sale happen under one hold of the lock.
public class CheckThenActFixed {
    static final class BoxOffice {
        private int tickets = 1;

        synchronized boolean hasTickets() {
            return tickets > 0;
        }

        synchronized void sell() {
            if (tickets == 0) {
                throw new IllegalStateException("sold out");
            }
            tickets--;
        }
    }

    static void buy(BoxOffice office) {
        synchronized (office) {
            if (office.hasTickets()) {
                office.sell();
            }
        }
    }

    public static void main(String[] args) {
        BoxOffice office = new BoxOffice();
        new Thread(() -> buy(office), "alice").start();
        new Thread(() -> buy(office), "bob").start();
    }
}
