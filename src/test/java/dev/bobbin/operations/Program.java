package dev.bobbin.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program that is not Java, such as Helm. What is left running is killed when this JVM exits. */
record Program(Path file, Map<String, String> environment) {
    private static final Path FETCHED = Path.of(
            System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
            "bobbin/ops-tools/bin");

    record Result(int exitCode, String output, String errors) {}

    /** From the PATH or {@code .ci/ops-tools}. Without it a test is skipped, except in CI. */
    static Program named(String name) {
        Optional<Path> found = Stream.concat(
                        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                                .map(Path::of),
                        Stream.of(FETCHED))
                .map(folder -> folder.resolve(name))
                .filter(Files::isExecutable)
                .findFirst();
        if (found.isEmpty() && System.getenv("BOBBIN_CI") == null) {
            abort("There is no " + name + ". Install it, or run .ci/ops-tools.");
        }
        return new Program(
                found.orElseThrow(() -> new IllegalStateException(".ci/ops-tools did not fetch " + name)), Map.of());
    }

    /** The output of a run that must succeed. */
    String run(String input, String... arguments) throws IOException {
        Result result = attempt(input, List.of(arguments));
        assertThat(result.exitCode())
                .as("%s %s:%n%s%s", file, List.of(arguments), result.output(), result.errors())
                .isZero();
        return result.output();
    }

    Result attempt(String input, List<String> arguments) throws IOException {
        Path folder = ServerFiles.newFolder(file.getFileName().toString());
        Process process = launch(builder(arguments)
                .redirectInput(Files.writeString(folder.resolve("in"), input).toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile()));
        int exitCode = process.onExit()
                .orTimeout(Replica.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
        return new Result(exitCode, Files.readString(folder.resolve("out")), Files.readString(folder.resolve("err")));
    }

    Process start(Path log, List<String> arguments) throws IOException {
        return launch(builder(arguments).redirectErrorStream(true).redirectOutput(log.toFile()));
    }

    private ProcessBuilder builder(List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(file.toString()), arguments.stream()).toList());
        builder.environment().putAll(environment);
        return builder;
    }

    private static Process launch(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return process;
    }
}
