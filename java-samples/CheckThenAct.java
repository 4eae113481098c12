// expect: exception java.lang.IllegalStateException
// why: Each call is synchronized, but the last ticket can go between the check and the sale.
public class CheckThenAct {
    static final class BoxOffice {
        private int tickets = 1;

        synchronized boolean hasTickets() {
            return tickets > 0;
        }

        synchronized void sell() {
            if (tickets == 0) {
                throw new IllegalStateException("sold out"); // <- here
            }
            tickets--;
        }
    }

    static void buy(BoxOffice office) {
        if (office.hasTickets()) {
            office.sell();
        }
    }

    public static void main(String[] args) {
        BoxOffice office = new BoxOffice();
        new Thread(() -> buy(office), "alice").start();
        new Thread(() -> buy(office), "bob").start();
    }
}
