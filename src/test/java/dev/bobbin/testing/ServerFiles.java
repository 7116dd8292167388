package dev.bobbin.testing;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The jars and working folders of the servers that tests start, all under {@code target/}. */
public final class ServerFiles {
    private static final Path ROOT = Path.of("target", "test-servers").toAbsolutePath();

    private ServerFiles() {}

    /** The folder of the jars that {@code src/test/servers/NAME/pom.xml} lists, resolved on first use. */
    public static Path jars(String name) throws IOException {
        return jars(name, "");
    }

    /** For a pom that leaves {@code version.of.server} open. */
    public static synchronized Path jars(String name, String release) throws IOException {
        Path pom = Path.of("src", "test", "servers", name, "pom.xml");
        String version = Hashing.crc32().hashBytes(Files.readAllBytes(pom)).toString();
        Path jars = ROOT.resolve(name + release + "-jars-" + version);
        if (Files.isDirectory(jars)) {
            return jars;
        }
        Path partial = newFolder(name + "-partial");
        Path log = Path.of(partial + ".log");
        Process maven = new ProcessBuilder(
                        "./mvnw",
                        "-B",
                        "-q",
                        "-f",
                        pom.toString(),
                        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies",
                        "-Dversion.of.server=" + release,
                        "-DincludeScope=runtime",
                        release.matches("3\\.[0-2]\\..*")
                                ? "-DexcludeArtifactIds="
                                : "-DexcludeArtifactIds=slf4j-log4j12,log4j",
                        "-DoutputDirectory=" + partial)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (maven.onExit().join().exitValue() != 0) {
            throw new IOException("Could not resolve " + pom + ":\n" + Files.readString(log));
        }
        return complete(partial, jars);
    }

    /** Another fork may have made the same folder meanwhile. */
    static Path complete(Path partial, Path whole) throws IOException {
        try {
            return Files.move(partial, whole, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (Files.isDirectory(whole)) {
                return whole;
            }
            throw e;
        }
    }

    /** It outlives the tests, so that the logs in it can be read. */
    public static Path newFolder(String name) throws IOException {
        return Files.createTempDirectory(Files.createDirectories(ROOT), name + "-");
    }
}
