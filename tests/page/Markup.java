// A name, a string, a message and a line of source that a browser could take for markup.
public class Markup {
    static volatile String note;

    public static void main(String[] args) {
        new Thread(() -> {
            note = "<img src=x onerror=alert(1)>";
            throw new IllegalStateException("<i>{{data}}</i>", new Error("<u>cause</u>"));
        }, "</script><b>").start();
    }
}
