// expect: verified
// why: each use of the deflater is whole.
// assumes: zlib-rs
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

public class SharedDeflaterFixed {
    static final Deflater DEFLATER = new Deflater();

    static synchronized byte[] pack(byte value) {
        byte[] packed = new byte[32];
        DEFLATER.reset();
        DEFLATER.setInput(new byte[] {value});
        DEFLATER.finish();
        return Arrays.copyOf(packed, DEFLATER.deflate(packed));
    }

    static byte unpack(byte[] packed) {
        Inflater inflater = new Inflater();
        byte[] value = new byte[1];
        inflater.setInput(packed);
        try {
            return inflater.inflate(value) == 1 ? value[0] : 0;
        } catch (DataFormatException damaged) {
            return 0;
        }
    }

    public static void main(String[] args) throws Exception {
        FutureTask<byte[]> other = new FutureTask<>(() -> pack((byte) 1));
        new Thread(other).start();
        assert unpack(pack((byte) 2)) == 2 & unpack(other.get()) == 1;
    }
}
