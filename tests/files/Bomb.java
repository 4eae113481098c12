import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Inflates one block again and again, which never ends the stream. */
public class Bomb {
    public static void main(String[] args) throws Exception {
        byte[] room = new byte[1 << 22];
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        deflater.setInput(new byte[1 << 20]);
        byte[] block = Arrays.copyOf(room, deflater.deflate(room, 0, room.length, Deflater.FULL_FLUSH));
        Inflater inflater = new Inflater(true);
        while (true) {
            inflater.setInput(block);
            inflater.inflate(room);
        }
    }
}
