package dev.bobbin.cluster.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TaskJarsIT {
    private static final int JAVA_8 = 52;

    @ParameterizedTest
    @EnumSource(
            value = TaskLibrary.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"LOGGING", "IDENTITY", "CHINESE"})
    void aJarHoldsOnlyJava8BytecodeThatCannotClashWithTheNodes(TaskLibrary library) throws IOException {
        List<String> classes = new ArrayList<>();
        try (ZipInputStream jar =
                new ZipInputStream(TaskJars.class.getResourceAsStream("/task-jars/" + library.fileName()))) {
            for (ZipEntry entry = jar.getNextEntry(); entry != null; entry = jar.getNextEntry()) {
                if (entry.getName().endsWith(".class")) {
                    classes.add(entry.getName());
                    assertThat(jar.readNBytes(8)[7]).as(entry.getName()).isLessThanOrEqualTo((byte) JAVA_8);
                }
            }
        }

        assertThat(classes.contains("dev/bobbin/tasks/attempt/TaskFailure.class"))
                .isEqualTo(library == TaskLibrary.TASKS);
        assertThat(classes)
                .isNotEmpty()
                .allMatch(name -> name.matches(
                        library == TaskLibrary.S3
                                ? "(dev/bobbin|com/amazonaws|org/apache/hadoop/fs/s3).*"
                                : "dev/bobbin/(tasks|shaded)/.*"));
    }

    @Test
    void theChineseJarHoldsOnlyDictionariesThatCannotClashWithTheNodes() throws IOException {
        List<String> files = new ArrayList<>();
        try (ZipInputStream jar = new ZipInputStream(
                TaskJars.class.getResourceAsStream("/task-jars/" + TaskLibrary.CHINESE.fileName()))) {
            for (ZipEntry entry = jar.getNextEntry(); entry != null; entry = jar.getNextEntry()) {
                if (!entry.isDirectory() && !entry.getName().startsWith("META-INF/")) {
                    files.add(entry.getName());
                }
            }
        }
        assertThat(files).hasSize(5).allMatch(name -> name.startsWith("dev/bobbin/shaded/hanlp/"));
    }

    @Test
    void aJarIsUploadedOnceAndAgainWhenDeleted() throws IOException {
        FileSystem fs = HadoopCluster.shared().fileSystem();
        TaskJars jars = new TaskJars(TestHadoop.of(
                HadoopCluster.shared().confDir(), Map.of("dfs.user.home.dir.prefix", "/jars-" + UUID.randomUUID())));
        Path jar = jars.upload(TaskLibrary.TASKS);
        FileStatus first = fs.getFileStatus(jar);

        assertThat(fs.getFileStatus(jars.upload(TaskLibrary.TASKS)).getModificationTime())
                .isEqualTo(first.getModificationTime());
        fs.delete(jar, false);
        assertThat(fs.getFileStatus(jars.upload(TaskLibrary.TASKS)).getLen()).isEqualTo(first.getLen());
    }
}
