// Its state is in objects that refer to each other.
public class Basket {
    int apples;
    Basket self = this;

    public static void main(String[] args) throws InterruptedException {
        Basket basket = new Basket();
        Thread picker = new Thread(() -> basket.apples = 3, "picker");
        picker.start();
        picker.join();
        assert basket.apples == 0;
    }
}
