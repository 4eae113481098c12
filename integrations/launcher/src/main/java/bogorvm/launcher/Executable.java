package bogorvm.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The bogorvm command, in a version that these classes fit. */
public final class Executable {
    private static final String SERIES = "0.1.";
    private static final int SECONDS_FOR_VERSION = 20;

    private final String command;
    private final String version;

    /** The setting, else the variable {@code BOGORVM}, else the command on {@code PATH}. */
    public Executable(String setting) throws InterruptedException {
        String variable = Objects.requireNonNullElse(System.getenv("BOGORVM"), "");
        command = setting != null ? setting : variable.isBlank() ? "bogorvm" : variable;
        try {
            version = askVersion();
        } catch (IOException failure) {
            throw unfit("bogorvm was not found: " + failure.getMessage());
        }
        if (!version.startsWith("bogorvm " + SERIES)) {
            throw unfit(command + " is the wrong version: it calls itself \"" + version + "\"");
        }
    }

    private String askVersion() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command, "--version").redirectErrorStream(true).start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            process.getOutputStream().close();
            boolean hasEnded = process.waitFor(SECONDS_FOR_VERSION, TimeUnit.SECONDS);
            return hasEnded ? Objects.requireNonNullElse(output.readLine(), "") : "";
        } finally {
            process.destroyForcibly();
        }
    }

    private static LaunchException unfit(String problem) {
        return new LaunchException(problem + "\nTo install bogorvm " + SERIES + "x, run `cargo install --locked --path .`"
                + " in a checkout of that version. Then put it on PATH, or name it in the setting bogorvm.executable"
                + " or the environment variable BOGORVM.");
    }

    public String version() {
        return version;
    }

    /** Gives the exit status. The process ends if this thread is interrupted, or if this JVM ends in any way. */
    int check(List<String> arguments, Path output, Consumer<String> errors) throws IOException, InterruptedException {
        for (String argument : arguments) {
            if (argument.lines().count() > 1) {
                throw new LaunchException("bogorvm cannot be given an argument with a line break: " + argument);
            }
        }
        // A command line has no room for a long class path.
        Path file = Files.createTempFile("bogorvm", ".arguments");
        try {
            Files.write(file, arguments);
            ProcessBuilder builder = new ProcessBuilder(command, "check", "--end-with-stdin", "@" + file);
            return await(builder.redirectOutput(output.toFile()).start(), errors);
        } finally {
            Files.delete(file);
        }
    }

    private static int await(Process process, Consumer<String> errors) throws InterruptedException {
        try {
            // Reading cannot be interrupted, so another thread does it.
            Thread reader = new Thread(() -> process.errorReader(UTF_8).lines().forEach(errors), "bogorvm errors");
            reader.start();
            reader.join();
            return process.waitFor();
        } finally {
            process.toHandle().destroyForcibly();
        }
    }
}
