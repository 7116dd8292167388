package dev.bobbin.jobtype.ingest;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.request.Claim;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class IngestAdmissionTest {
    private static final Map<String, String> SERVER = Map.of("url", "ftp://127.0.0.1:1", "max-connections", "5");

    @TempDir
    Path folder;

    static Stream<Arguments> badFields() {
        return Stream.of(
                arguments("server", null, "needs server"),
                arguments("server", "other", "Name one of [partner]"),
                arguments("server", "ftp://me:secret@host", "cannot carry an address"),
                arguments("sourcePath", null, "needs sourcePath"),
                arguments("sourcePath", "/a\r\nDELE b", "no control character"),
                arguments("sourcePath", "/a/../b", "holds '..'"),
                arguments("sourcePath", "ftp://me:secret@host/a", "not a URL"),
                arguments("outputPath", null, "needs outputPath"),
                arguments("include", List.of("[a"), "not a valid glob"),
                arguments("exclude", List.of(""), "Each glob in exclude"),
                arguments("minAge", "-PT1S", "minAge"),
                arguments("marker", "*.done", "'{name}.done'"),
                arguments("marker", "{file}.done", "'{name}.done'"),
                arguments("marker", "{name}", "'{name}.done'"),
                arguments("marker", "done/{name}", "'{name}.done'"),
                arguments("modifiedSince", "05/06/2027", "modifiedSince '05/06/2027' must be a date"),
                arguments("modifiedBefore", "20270520", "modifiedBefore '20270520' must be a date"),
                arguments("minFiles", -1, "minFiles"),
                arguments("maxConnections", 0, "maxConnections"),
                arguments("maxBytesPerSecond", 0, "maxBytesPerSecond"),
                arguments("afterCopy", "MOVE", "moveTo"),
                arguments("moveTo", "/done", "moveTo"));
    }

    @ParameterizedTest
    @MethodSource("badFields")
    void aBadFieldIsRejectedByName(String field, Object value, String words) throws IOException {
        IngestRig rig = IngestRig.onDisk(folder, SERVER);

        assertRefused(ErrorCode.INVALID_REQUEST, () -> rig.admit(field, value))
                .hasMessageContaining(words)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://host", "host:21", "ftp://me:secret@host", "ftp://host/folder", "ftp://host:99999"})
    void aBadUrlNamesItsSettingAndIsNotRepeated(String url) throws IOException {
        IngestRig rig = IngestRig.onDisk(folder, Map.of("url", url));

        assertRefused(ErrorCode.INVALID_REQUEST, () -> rig.admit())
                .hasMessageContaining("bobbin.servers.partner.url")
                .hasMessageNotContaining("secret");
    }

    @Test
    void anOutputOutsideTheAllowedPathsIsForbidden() throws IOException {
        IngestRig rig = IngestRig.onDisk(folder, SERVER);

        assertRefused(ErrorCode.FORBIDDEN, () -> rig.admit("outputPath", "file:///elsewhere"));
    }

    @Test
    void aJobClaimsItsConnectionsAndNeverMoreThanTheServerHas() throws IOException {
        IngestRig rig = IngestRig.onDisk(folder, SERVER);

        assertThat(rig.type.claim(rig.admit("maxConnections", 2), rig.tenant, Map.of()))
                .hasValue(new Claim("connections to partner", 2, 5));
        assertThat(rig.type.claim(rig.admit("maxConnections", 50), rig.tenant, Map.of()))
                .hasValue(new Claim("connections to partner", 5, 5));
    }

    @ParameterizedTest
    @CsvSource({"'/out//a/', /out/a", "'\\out\\a', /out/a", "./out, out", "./, ."})
    void aSourcePathIsReadAsPeopleTypeIt(String typed, String admitted) throws IOException {
        assertThat(IngestRig.onDisk(folder, SERVER).admit("sourcePath", typed).sourcePath())
                .isEqualTo(admitted);
    }
}
