// expect: verified
// why: an atomic move replaces the whole file at once.
// flags: --races error
// does not assume: the machine has no
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.FutureTask;

public class ReplaceSettingsFixed {
    static Path save(Path file, String text) throws IOException {
        Path draft = Files.writeString(Files.createTempFile(file.getParent(), "draft", null), text);
        return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.writeString(Files.createTempDirectory("settings").resolve("mode"), "old");
        FutureTask<Path> other = new FutureTask<>(() -> save(file, "new"));
        new Thread(other).start();
        String seen = Files.readString(file);
        assert seen.equals("old") || seen.equals("new");
        other.get();
    }
}
