package bogorvm.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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

    /** The setting, else the variable {@code BOGORVM}, else the command on {@code PATH}, else the one in our own jars. */
    public Executable(String setting) throws InterruptedException {
        String variable = Objects.requireNonNullElse(System.getenv("BOGORVM"), "");
        try {
            command = setting != null ? setting : variable.isBlank() ? usualCommand() : variable;
            version = askVersion();
        } catch (IOException failure) {
            throw unfit("bogorvm was not found: " + failure.getMessage());
        }
        if (!version.startsWith("bogorvm " + SERIES)) {
            throw unfit(command + " is the wrong version: it calls itself \"" + version + "\"");
        }
    }

    private static String usualCommand() throws IOException {
        for (String folder : Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator)) {
            for (File file : List.of(new File(folder, "bogorvm"), new File(folder, "bogorvm.exe"))) {
                if (file.isAbsolute() && file.isFile() && file.canExecute()) {
                    return file.getPath();
                }
            }
        }
        Path unpacked = Artifact.unpack();
        if (unpacked == null) {
            throw unfit("this release of bogorvm has no binary for " + Artifact.platform() + ", and there is none on PATH");
        }
        return unpacked.toString();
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
    int run(String subcommand, List<String> arguments, Path output, Consumer<String> errors)
            throws IOException, InterruptedException {
        // A command line has no room for a long class path, and a file of arguments none for a line break.
        List<String> words = new ArrayList<>(List.of(command, subcommand, "--end-with-stdin"));
        List<String> lines = new ArrayList<>();
        for (String argument : arguments) {
            boolean isOneLine = argument.indexOf('\n') < 0 && argument.indexOf('\r') < 0;
            if (!isOneLine && !argument.startsWith("-D")) {
                throw new LaunchException("bogorvm cannot be given an argument with a line break: " + argument);
            }
            (isOneLine ? lines : words).add(argument);
        }
        Path file = Files.createTempFile("bogorvm", ".arguments");
        try {
            Files.write(file, lines);
            words.add("@" + file);
            ProcessBuilder builder = new ProcessBuilder(words);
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
