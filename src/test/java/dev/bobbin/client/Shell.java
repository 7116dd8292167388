package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;

/** Runs commands as a user would: in bash, with {@code bobbin} on the path. */
public record Shell(Path folder, Map<String, String> variables) {
    public static final Path CHECKOUT = Path.of("").toAbsolutePath();

    /** A command that has been started. Its output goes to files, so it can be read at any time. */
    public record Run(Process process, Path outFile, Path errFile) implements AutoCloseable {
        public String out() {
            return read(outFile);
        }

        public String err() {
            return read(errFile);
        }

        public JsonNode json() {
            return Json.read(out().getBytes(UTF_8), JsonNode.class);
        }

        public Run exitsWith(int code) {
            try {
                assertThat(process.onExit()).as(this::err).succeedsWithin(Replica.PATIENCE);
            } finally {
                close();
            }
            assertThat(process.exitValue()).as(() -> out() + err()).isEqualTo(code);
            return this;
        }

        /** With one line on standard error, and nothing on standard output. */
        public void refusesWith(int code, String... inMessage) {
            assertThat(exitsWith(code).err())
                    .startsWith("bobbin: ")
                    .hasLineCount(1)
                    .contains(inMessage);
            assertThat(out()).isEmpty();
        }

        @Override
        public void close() {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }

        private static String read(Path file) {
            try {
                return new String(Files.readAllBytes(file), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public Shell with(String name, String value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(name, value);
        return new Shell(folder, more);
    }

    public Run start(String script) {
        try {
            Path files = Files.createTempDirectory(folder, ".run");
            // In a file, because this JVM's locale may not be able to pass every character as an argument.
            Path scriptFile = Files.writeString(files.resolve("script"), script);
            ProcessBuilder bash = new ProcessBuilder("bash", "-euo", "pipefail", scriptFile.toString())
                    .directory(folder.toFile())
                    .redirectOutput(files.resolve("out").toFile())
                    .redirectError(files.resolve("err").toFile());
            String javaHome = System.getProperty("java.home");
            bash.environment().keySet().removeIf(name -> name.startsWith("BOBBIN_") || name.startsWith("JAVA_"));
            bash.environment().put("JAVA_HOME", javaHome);
            bash.environment().put("PATH", CHECKOUT + ":" + javaHome + "/bin:" + System.getenv("PATH"));
            bash.environment().put("BOBBIN_CLASS_CACHE", CHECKOUT + "/target/class-cache");
            bash.environment().putAll(variables);
            return new Run(bash.start(), files.resolve("out"), files.resolve("err"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Skips the test unless the check passes, or fails it under {@code .ci/run}. Returns what the check printed. */
    public String require(String check) {
        Run run = start(check);
        boolean passed = run.process().onExit().join().exitValue() == 0;
        String reason = "`" + check + "` failed; .ci/client-tools installs what it needs";
        assertThat(passed || System.getenv("BOBBIN_CI") == null).as(reason).isTrue();
        Assumptions.assumeTrue(passed, reason);
        return run.out().strip();
    }
}
