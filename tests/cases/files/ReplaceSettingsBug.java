// expect: assertion
// why: the writer empties the file before it writes, and the reader can come between.
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

public class ReplaceSettingsBug {
    static Path save(Path file, String text) throws IOException {
        return Files.writeString(file, text);
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.writeString(Files.createTempDirectory("settings").resolve("mode"), "old");
        FutureTask<Path> other = new FutureTask<>(() -> save(file, "new"));
        new Thread(other).start();
        String seen = Files.readString(file);
        assert seen.equals("old") || seen.equals("new"); // <- here
        other.get();
    }
}
