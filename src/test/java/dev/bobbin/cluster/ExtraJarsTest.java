package dev.bobbin.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.jobtype.jar.Jars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExtraJarsTest {
    @TempDir
    Path folder;

    @Test
    void aKubernetesVolumeGivesEachJarOnce() throws IOException {
        Files.write(Files.createDirectory(folder.resolve("..2027_01_02")).resolve("a.jar"), Jars.probe());
        Files.createSymbolicLink(folder.resolve("..data"), Path.of("..2027_01_02"));
        Files.createSymbolicLink(folder.resolve("a.jar"), Path.of("..data/a.jar"));
        Files.write(Files.createDirectory(folder.resolve("with space")).resolve("B.JAR"), Jars.probe());
        Files.writeString(folder.resolve("._a.jar"), "what macOS leaves in an archive");
        Files.writeString(folder.resolve("README.md"), "text");

        try (ExtraJars jars = new ExtraJars(folder, null)) {
            assertThat(jars.all()).containsExactly(folder.resolve("a.jar"), folder.resolve("with space/B.JAR"));
        }
    }

    @Test
    void aFileSystemNeedsTheFoldersOfTheClassesThatItsSettingsName() throws IOException {
        Path signer = Files.createDirectory(folder.resolve("with space")).resolve("signer.jar");
        Files.write(signer, Jars.zip(Map.of("acme/Signer.class", new byte[0])));
        Path library = Files.write(signer.resolveSibling("util.jar"), Jars.probe());
        Files.write(folder.resolve("login.jar"), Jars.probe());
        Configuration conf = new Configuration(false);
        conf.set("fs.s3a.aws.credentials.provider", "acme.Missing, acme.Signer");
        conf.set("fs.nodes.impl", "acme.OnlyOnTheNodes");

        try (ExtraJars jars = new ExtraJars(folder, null)) {
            assertThat(jars.neededFor(List.of("s3a"), conf)).containsExactly(signer, library);
            assertThat(jars.neededFor(List.of("hdfs", "nodes"), conf)).isEmpty();
        }
    }

    @Test
    void aFailedDownloadIsNamed() throws IOException {
        Files.writeString(folder.resolve("driver.jar"), "<html>404</html>");

        assertThatThrownBy(() -> new ExtraJars(folder, null)).hasMessageContaining("driver.jar is not a readable jar");
    }
}
