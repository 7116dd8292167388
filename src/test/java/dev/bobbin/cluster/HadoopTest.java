package dev.bobbin.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopTest {
    @TempDir
    Path folder;

    @Test
    void keepsSecretsAndServiceSettingsOutOfAJobsConfiguration() throws IOException {
        Configuration site = new Configuration(false);
        site.set("fs.s3a.secret.key", "marker-1");
        site.set("fs.s3a.bucket.b.encryption.key", "marker-3");
        site.set("fs.azure.sas.logs.account.blob.core.windows.net", "marker-4");
        site.set("fs.s3a.endpoint", "http://127.0.0.1:1");
        site.set("ipc.client.connect.max.retries", "50");
        try (OutputStream out = Files.newOutputStream(folder.resolve("core-site.xml"))) {
            site.writeXml(out);
        }
        Hadoop hadoop = TestHadoop.of(folder, Map.of("fs.s3a.bucket.b.access.key", "marker-2"));

        Configuration job = hadoop.confForCluster();
        job.reloadConfiguration();
        StringWriter xml = new StringWriter();
        job.writeXml(xml);

        assertThat(xml.toString()).contains("http://127.0.0.1:1").doesNotContain("marker-", "dev.bobbin");
        assertThat(job.get("ipc.client.connect.max.retries")).isEqualTo("50");
        assertThat(hadoop.conf().get("ipc.client.connect.max.retries")).isEqualTo("2");
        assertThat(hadoop.conf().get("fs.s3a.secret.key")).isEqualTo("marker-1");
    }

    @Test
    void writesLocalFilesWithColonsAndWithoutChecksumFiles() throws IOException {
        FileSystem disk = FileSystem.getLocal(TestHadoop.with(Map.of()).conf());
        var first = Location.onDisk(folder.resolve("a::1.tsv")).toPath();
        var second = Location.onDisk(folder.resolve("b::2.tsv")).toPath();

        try (OutputStream out = disk.create(first)) {
            out.write(7);
        }
        disk.setPermission(first, new FsPermission("640"));
        disk.rename(first, second);

        assertThat(folder.toFile().list()).containsExactly("b::2.tsv");
        assertThat(Files.getPosixFilePermissions(folder.resolve("b::2.tsv")))
                .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
        assertThat(disk.getFileStatus(second).getPermission()).hasToString("rw-r-----");
        assertThat(disk.getFileStatus(second).getOwner()).isEqualTo(System.getProperty("user.name"));
        try (InputStream in = disk.open(second)) {
            assertThat(in.readAllBytes()).containsExactly(7);
        }
    }
}
