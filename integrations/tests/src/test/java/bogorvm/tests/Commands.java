package bogorvm.tests;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

final class Commands {
    static final String BOGORVM = Objects.requireNonNull(System.getenv("BOGORVM"), "integrations/test sets BOGORVM");
    static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final int TRIES = 1200;

    private Commands() { }

    record Done(int status, String output) {
        JsonObject json() throws JsonParserException {
            assertTrue(output.startsWith("{"), output);
            return JsonParser.object().from(output);
        }

        List<JsonObject> tests() throws JsonParserException {
            return json().getArray("tests").stream().map(JsonObject.class::cast).toList();
        }
    }

    static Done run(ProcessBuilder command) throws Exception {
        Path output = Files.createTempFile("output", ".txt");
        Process process = command.redirectErrorStream(true).redirectOutput(output.toFile()).start();
        try {
            assertTrue(process.waitFor(5, TimeUnit.MINUTES), () -> command.command() + " did not end");
            return new Done(process.exitValue(), Files.readString(output));
        } finally {
            process.destroyForcibly();
            Files.delete(output);
        }
    }

    /** The check that is about to start and to write its report below this folder. A daemon may be its parent. */
    static ProcessHandle awaitCheck(Path folder) throws Exception {
        Path real = folder.toRealPath();
        for (int tries = 0; tries < TRIES; tries++, Thread.sleep(100)) {
            Optional<ProcessHandle> check = ProcessHandle.allProcesses()
                    .filter(process -> process.info().commandLine().orElse("").contains("--end-with-stdin"))
                    .filter(process -> output(process).startsWith(real))
                    .findAny();
            if (check.isPresent()) {
                return check.get();
            }
        }
        throw new AssertionError("no check started");
    }

    /** An orphan stays in the process table until something collects it, but it has no files. */
    static void awaitEnd(ProcessHandle check) throws InterruptedException {
        for (int tries = 0; output(check).isAbsolute(); tries++, Thread.sleep(100)) {
            if (tries == TRIES) {
                check.destroyForcibly();
                throw new AssertionError("the check went on");
            }
        }
    }

    private static Path output(ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc", Long.toString(process.pid()), "fd/1"));
        } catch (IOException ended) {
            return Path.of("");
        }
    }

    /** Checks the fixtures. */
    static Done check(String... flags) throws Exception {
        return on("check", CLASS_PATH, flags);
    }

    static Done on(String command, String classPath, String... flags) throws Exception {
        List<String> words = new ArrayList<>(List.of(BOGORVM, command, "target/test-classes"));
        words.addAll(List.of("-cp", classPath, "--jdk", System.getProperty("java.home")));
        words.addAll(List.of(flags));
        return run(new ProcessBuilder(words));
    }
}
