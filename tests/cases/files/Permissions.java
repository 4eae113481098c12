// expect: verified
// why: the program runs as an ordinary user, and its class path is read-only.
import java.io.File;
import java.nio.file.Files;

public class Permissions {
    public static void main(String[] args) throws Exception {
        File folder = Files.createTempDirectory("private").toFile();
        File file = new File(folder, "secret");
        assert file.createNewFile() && file.setReadOnly() && !file.canWrite() && file.canRead();
        assert folder.setWritable(false) && !file.delete() && !new File(folder, "more").mkdir();
        assert folder.setExecutable(false) && !file.exists();
        File own = new File(Permissions.class.getResource("Permissions.class").toURI());
        assert own.canRead() && !own.canWrite() && !own.delete() && !own.setWritable(true) && !own.renameTo(new File("x"));
        assert !new File("/classpath").renameTo(new File("/moved")) && !new File(own.getParent(), "new").mkdir();
    }
}
