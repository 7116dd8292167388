package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.ftp.OpenSsh;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** Tasks get the setting in the job's credentials, and run a relocated copy of the SSH library. */
@EnabledIf(
        value = "dev.bobbin.testing.ftp.OpenSsh#isExpected",
        disabledReason = "There is no sshd: run .ci/ftp-servers")
class OldSshServerOnYarnIT {
    @Test
    void tasksUseTheAllowedAlgorithms(@TempDir Path root) throws Exception {
        Files.setLastModifiedTime(
                Files.writeString(root.resolve("a"), "text"), FileTime.fromMillis(1_000_000_000_000L));
        try (OpenSsh server = new OpenSsh(
                        root, "KexAlgorithms diffie-hellman-group14-sha1", "PubkeyAcceptedAlgorithms ssh-rsa");
                Installation bobbin = Installation.create()) {
            Map<String, String> settings =
                    server.settingsWith("private-key", server.newUserKey("rsa").toString());
            settings.put("allow-algorithms", "diffie-hellman-group14-sha1,ssh-rsa");
            settings.forEach((key, value) -> bobbin.set("bobbin.servers.old." + key, value));
            bobbin.start();

            JsonNode result = bobbin.run(Map.of(
                    "type", "ftp-ingest",
                    "requestId", "old",
                    "server", "old",
                    "sourcePath", server.remote(root),
                    "outputPath", "/ingest/" + UUID.randomUUID()));

            assertThat(result.at("/counters/FILES_COPIED").asInt())
                    .as("%s", result)
                    .isEqualTo(1);
            assertThat(result.get("applicationIds")).hasSize(1);
        }
    }
}
