package shop;

public interface Courier {
    void ship(String customer);
}
