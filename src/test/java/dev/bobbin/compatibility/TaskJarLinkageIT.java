package dev.bobbin.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.testing.HadoopJars;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the task jars to what the nodes of each release of Hadoop have. */
@Tag("compatibility")
class TaskJarLinkageIT {
    /** A client's jar lacks its superclass. {@link HadoopReleasesIT} runs it. */
    private static final String MASTER = "dev/bobbin/tasks/master/";

    private static final Pattern S3A = Pattern.compile("org/apache/hadoop/fs/s3.*|.*/S3aBucket.*");
    private static final List<Path> SHIPPED = Stream.of(TaskLibrary.values())
            .filter(library -> library != TaskLibrary.IDENTITY && library != TaskLibrary.LOGGING)
            .map(TaskJarLinkageIT::fileOf)
            .toList();

    @ParameterizedTest
    @ValueSource(strings = {"3.1.1", "3.2.4", "3.3.6", "3.4.2"})
    void everyClassThatANodeLoadsLinks(String release) throws IOException {
        boolean bridged = !release.equals(HadoopJars.USUAL_RELEASE);
        try (Linkage node = withTaskJars(apiOf(release))) {
            for (Path jar : SHIPPED) {
                assertThat(node.missingFor(
                                jar,
                                name -> !name.startsWith(MASTER)
                                        && !(bridged && S3A.matcher(name).matches())))
                        .isEmpty();
            }
        }
    }

    @Test
    void s3aDoesNotLinkWithAnOldNodeButDoesWithTheHadoopThatItCarries() throws IOException {
        // Its committers and its MapReduce tools stay on the node's side, unused.
        Predicate<String> fileSystem = name -> S3A.matcher(name).matches() && !name.contains("/commit/");
        try (Linkage old = withTaskJars(apiOf("3.1.1"));
                Linkage own = withTaskJars(Path.of("target/s3-hadoop.jar"))) {
            assertThat(old.missingFor(fileOf(TaskLibrary.S3), fileSystem)).isNotEmpty();
            assertThat(own.missingFor(fileOf(TaskLibrary.S3), fileSystem)).isEmpty();
        }
    }

    private static Linkage withTaskJars(Path hadoop) throws IOException {
        return new Linkage(Stream.concat(Stream.of(hadoop), SHIPPED.stream()).toList());
    }

    private static Path apiOf(String release) throws IOException {
        return ServerFiles.jars("hadoop-api", release).resolve("hadoop-client-api-" + release + ".jar");
    }

    private static Path fileOf(TaskLibrary library) {
        return Path.of("target/classes/task-jars", library.fileName());
    }
}
