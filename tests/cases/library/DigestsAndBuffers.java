// expect: output
// why: Hashes, checksums, encodings, and views of heap buffers.
import java.nio.*;
import java.nio.charset.*;
import java.security.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

public class DigestsAndBuffers {
    public static void main(String[] args) throws Exception {
        byte[] data = "The quick brown fox".getBytes(StandardCharsets.UTF_8);
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(data)));
        }
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(data, "HmacSHA256"));
        System.out.println(Base64.getEncoder().encodeToString(mac.doFinal(data)) + " " + UUID.nameUUIDFromBytes(data));
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(data);
            sum.update(200);
            System.out.println(sum.getValue());
        }
        for (String name : List.of("utf8", "UTF-16LE", "windows-1252", "Shift_JIS", "IBM037")) {
            System.out.println(Charset.forName(name) + " " + Arrays.toString("a\u00a7".getBytes(name)));
        }
        System.out.println(Charset.isSupported("no-such-charset"));
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            ByteBuffer buffer = ByteBuffer.allocate(41).order(order).put((byte) 9);
            buffer.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8, -9, 10});
            long[] longs = new long[5];
            buffer.asLongBuffer().get(longs);
            System.out.println(Arrays.toString(longs) + " " + buffer.getShort(4) + " " + buffer.hashCode());
        }
    }
}
