package example;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public final class Seats {
    private final Map<String, String> holders = new ConcurrentHashMap<>();

    public boolean book(String seat, String guest) {
        if (holders.containsKey(seat)) { // Fix: if (holders.putIfAbsent(seat, guest) != null) {
            return false;
        }
        holders.put(seat, guest);
        return true;
    }
}
