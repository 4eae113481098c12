// expect: output
// why: Object streams in memory: cycles, custom forms, records, enums, lambdas, proxies and default version numbers.
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

@SuppressWarnings("serial")
public class Serialization {
    enum Colour { RED, GREEN }
    record Line(String item, int count, double price, long[] codes) implements Serializable { }
    static class Base { int made = 7; }

    static class Order extends Base implements Serializable {
        final List<Line> lines = new ArrayList<>();
        Order next = this;
        Colour colour = Colour.GREEN;
        transient String note = "draft";

        Function<String, String> labeller() { return (Function<String, String> & Serializable) text -> text + colour; }

        private void writeObject(ObjectOutputStream out) throws IOException { out.defaultWriteObject(); out.writeUTF(note + "!"); }
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException { in.defaultReadObject(); note = in.readUTF(); }
    }

    public static class Packed implements Externalizable {
        int value;
        public Packed() { }
        @Override public void writeExternal(ObjectOutput out) throws IOException { out.writeInt(41); }
        @Override public void readExternal(ObjectInput in) throws IOException { value = in.readInt() + 1; }
    }

    static byte[] bytes(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return bytes.toByteArray();
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes(value)))) { return (T) in.readObject(); }
    }

    public static void main(String[] args) throws Exception {
        Order order = new Order();
        order.made = 1;
        order.lines.add(new Line("tea", 2, 1.5, new long[] { 5 }));
        Order twin = copy(order);
        Line line = twin.lines.get(0);
        System.out.println(twin.made + " " + (twin.next == twin) + " " + twin.colour + " " + twin.note + " " + line.item() + line.count() + line.price() + line.codes()[0]);
        System.out.println(ObjectStreamClass.lookup(Order.class).getSerialVersionUID() + " " + Arrays.hashCode(bytes(order)));
        System.out.println(copy(new ConcurrentHashMap<>(Map.of("a", List.of(1, 2)))) + " " + copy(new TreeSet<>(Set.of(3, 1))) + " " + copy(new Packed()).value);
        System.out.println(copy(new IllegalStateException("kept")).getMessage());
        int offset = args.length + 5;
        System.out.println(copy((Function<Integer, Integer> & Serializable) n -> n + offset).apply(1) + " " + copy(Comparator.comparing((Function<String, Integer> & Serializable) String::length)).compare("a", "bc"));
        System.out.println(copy(order.labeller()).apply("is ") + " " + copy(Map.Entry.<Integer, String>comparingByKey()).compare(Map.entry(2, ""), Map.entry(1, "")));
        System.out.println(copy((Function<List<String>, Integer> & Serializable) List::size).apply(List.of("a")) + " " + copy((Function<String, StringBuilder> & Serializable) StringBuilder::new).apply("new"));
        InvocationHandler handler = (InvocationHandler & Serializable) (proxy, method, values) -> method.getName();
        System.out.println(copy(Proxy.newProxyInstance(Serialization.class.getClassLoader(), new Class<?>[] { Runnable.class }, handler)).toString());
        try { bytes(new Base()); } catch (NotSerializableException e) { System.out.println(e.getMessage()); }
    }
}
