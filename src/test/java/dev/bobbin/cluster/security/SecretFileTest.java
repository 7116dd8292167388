package dev.bobbin.cluster.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretFileTest {
    private static final String SECRET = "marker pä$${x}\\密";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true"})
    void everyWayOfSavingItGivesTheSameSecret(String charset, boolean marked) throws IOException {
        for (String ending : List.of("", "\n", "\r\n", "\r", "\n\n")) {
            SecretFile file = holding(((marked ? "\uFEFF" : "") + SECRET + ending).getBytes(charset));

            assertThat(file.password()).isEqualTo(SECRET);
            assertThat(file.token()).isEqualTo(SECRET);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'\n', UTF-8, an empty file",
        "'marker\nmarker', UTF-8, several lines",
        "'marker \r\n', UTF-8, ends with a space",
        "markerä, ISO-8859-1, not UTF-8",
        "marker, UTF-16LE, not UTF-8"
    })
    void whatIsAmbiguousIsRefusedWithoutBeingQuoted(String content, String charset, String cause) throws IOException {
        assertThatThrownBy(holding(content.getBytes(charset))::password)
                .hasMessageContainingAll("x.password-file", cause)
                .hasMessageNotContaining("marker");
    }

    @Test
    void spacesAroundATokenAreNoPartOfIt() throws IOException {
        assertThat(holding(" token \r\n".getBytes(UTF_8)).token()).isEqualTo("token");
    }

    @Test
    void aSecretInPlaceOfItsFileIsNotQuoted() {
        assertThatThrownBy(new SecretFile("x.password-file", "marker")::password)
                .hasMessageContaining("must name a file")
                .hasMessageNotContaining("marker");
    }

    private SecretFile holding(byte[] content) throws IOException {
        return new SecretFile(
                "x.password-file",
                Files.write(folder.resolve("secret"), content).toString());
    }
}
