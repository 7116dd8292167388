package dev.bobbin.tenant;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.testing.TestHadoop;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TenantsTest {
    private static final Hadoop CLUSTER =
            TestHadoop.of(Path.of("target", "no-site-files"), Map.of("fs.defaultFS", "hdfs://nn:8020"));
    private static final Map<String, String> SETTINGS = Map.of(
            "bobbin.tenants.red.run-as", "alice",
            "bobbin.tenants.red.paths", "/data/red,/user/alice,/apps",
            "bobbin.tenants.red.jars", "/apps/red",
            "bobbin.tenants.red.servers", "partner",
            "bobbin.tenants.blue.jars", "/apps/blue");

    private final Tenants tenants = TestHadoop.tenants(CLUSTER, SETTINGS);
    private final Tenant red = tenants.named("red");
    private final Tenant blue = tenants.named("blue");

    @Test
    void aTenantHasOnlyWhatItIsGranted() {
        assertThat(red.paths().admit("logs")).hasToString("hdfs://nn:8020/user/alice/logs");
        assertThat(red.paths().admitCode("/apps/red/a.jar").name()).isEqualTo("a.jar");
        assertRefused(ErrorCode.FORBIDDEN, () -> red.paths().admit("/data/redder"))
                .hasMessageContaining("bobbin.tenants.red.paths");
        assertRefused(ErrorCode.FORBIDDEN, () -> red.paths().admitCode("/apps/blue/a.jar"));
        assertRefused(ErrorCode.FORBIDDEN, () -> blue.paths().admit("/data/red"))
                .hasMessageNotContaining("alice");
        assertRefused(ErrorCode.FORBIDDEN, () -> blue.checkServer("partner"));
        assertRefused(ErrorCode.FORBIDDEN, blue::checkMayRunCodeOnCluster)
                .hasMessageContaining("bobbin.tenants.blue.run-as");
    }

    @Test
    void nobodyWritesAmongAnybodysJarsOrWorkingFiles() {
        assertRefused(ErrorCode.FORBIDDEN, () -> red.paths().admitOutput("/apps/blue/out"));
        assertRefused(ErrorCode.FORBIDDEN, () -> red.paths().admit("/user/alice/.bobbin/attempts"));
        assertRefused(ErrorCode.FORBIDDEN, () -> red.paths().admitTree("/user/alice"));
    }

    @ParameterizedTest
    @CsvSource({
        "bobbin.shared-requests, true, bobbin.paths.allowed",
        "bobbin.tenants.default.paths, /a, Rename bobbin.tenants.default",
        "bobbin.tenants.red.max-running, 0, bobbin.tenants.red.max-running",
        "bobbin.tenants.red.paths, ftp://me:pw@host/a, bobbin.tenants.red.paths"
    })
    void settingsThatWouldNotKeepTenantsApartAreRefused(String setting, String value, String remedy) {
        Map<String, String> changed = new HashMap<>(SETTINGS);
        changed.put(setting, value);
        assertThatThrownBy(() -> TestHadoop.tenants(CLUSTER, changed)).hasMessageContaining(remedy);
    }
}
