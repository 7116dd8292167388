package dev.bobbin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A child JVM that writes to a log file. It is killed, with its descendants, when this JVM exits. */
public final class JavaProcess implements AutoCloseable {
    /** For servers that live for minutes and do little. */
    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private static final Set<JavaProcess> STARTED = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> STARTED.forEach(JavaProcess::close)));
    }

    private final Process process;
    private final Path log;

    private JavaProcess(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    public static Builder mainClass(String classpath, String mainClass) {
        return new Builder(List.of("-cp", classpath, mainClass));
    }

    public static Builder jar(Path jar) {
        return new Builder(List.of("-jar", jar.toAbsolutePath().toString()));
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Everything in the log file so far. */
    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends a signal by name, such as TERM, STOP or CONT. */
    public void signal(String name) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(pid())).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw failure("could not be sent " + name);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SIGKILL, for this process alone. Returns once it is gone. */
    public void kill() {
        process.destroyForcibly();
        awaitExit(Duration.ofMinutes(1));
    }

    /** Returns the exit code. */
    public int awaitExit(Duration limit) {
        try {
            // Not onExit, which would wait for whatever has been given a dead process's id since.
            if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                throw failure("did not exit within " + limit);
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Waits for a condition, which may throw while it does not hold yet. Fails at once if the process exits. */
    public void awaitUntil(String what, Duration limit, Callable<Boolean> condition) {
        await(what + " (see " + log + ")")
                .atMost(limit)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .ignoreExceptions()
                .until(() -> !isAlive() || condition.call());
        if (!isAlive()) {
            throw failure("exited with " + process.exitValue() + " before " + what);
        }
    }

    /** Kills the process and its descendants. */
    @Override
    public void close() {
        List<ProcessHandle> descendants = isAlive() ? process.descendants().toList() : List.of();
        kill();
        descendants.forEach(ProcessHandle::destroyForcibly);
        STARTED.remove(this);
    }

    private IllegalStateException failure(String what) {
        String output = output();
        return new IllegalStateException("Process " + pid() + " " + what + ". The end of " + log + ":\n"
                + output.substring(Math.max(0, output.length() - 4_000)));
    }

    /** What to start. It can start any number of processes. */
    public static final class Builder {
        private final List<String> options = new ArrayList<>();
        private final List<String> command;
        private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);

        private Builder(List<String> target) {
            this.command = new ArrayList<>(target);
            env("JAVA_HOME", System.getProperty("java.home"));
            env("AWS_EC2_METADATA_DISABLED", "true");
        }

        public Builder jvmOptions(List<String> more) {
            options.addAll(more);
            return this;
        }

        public Builder jvmOptions(String... more) {
            return jvmOptions(List.of(more));
        }

        public Builder args(List<String> more) {
            command.addAll(more);
            return this;
        }

        public Builder args(String... more) {
            return args(List.of(more));
        }

        public Builder env(String name, String value) {
            return env(Map.of(name, value));
        }

        public Builder env(Map<String, String> variables) {
            builder.environment().putAll(variables);
            return this;
        }

        public Builder directory(Path workingFolder) {
            builder.directory(workingFolder.toFile());
            return this;
        }

        /** Standard output and standard error are appended to {@code log}. */
        public JavaProcess start(Path log) {
            List<String> line = new ArrayList<>();
            line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            line.addAll(options);
            line.addAll(command);
            try {
                Files.createDirectories(log.toAbsolutePath().getParent());
                builder.command(line).redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
                JavaProcess started = new JavaProcess(builder.start(), log);
                STARTED.add(started);
                return started;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
