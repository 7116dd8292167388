package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RequestFilesTest {
    private static final String CLEAN = """
            # Zürich
            name: nightly
            schedule: {cron: "30 2 * * *"}
            request:
              type: wordcount
              inputPaths:
                - /log/{{date}}/ü
            """;

    private static List<ObjectNode> parse(String file, String text) {
        return RequestFiles.parse(file, text.getBytes(UTF_8));
    }

    static Stream<byte[]> savedForms() {
        return Stream.of(
                ("\uFEFF" + CLEAN).getBytes(UTF_8),
                CLEAN.replace("\n", "  \r\n").getBytes(UTF_8),
                ("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE),
                ("---\n" + CLEAN + "---\n# nothing more\n").getBytes(UTF_8),
                ("- " + CLEAN.indent(2).strip()).getBytes(UTF_8));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void aFileIsTheSameHoweverItWasSaved(byte[] saved) {
        assertThat(RequestFiles.parse("a.yaml", saved)).isEqualTo(parse("a.yaml", CLEAN));
    }

    @Test
    void aValueStaysAsItWasTypedUnlessASwitchIsMeant() {
        JsonNode read = parse("a.yml", """
                args: [2027-05-20, 02:30, 1.10, 007, no, 1e3, 0x1F, 5, 1.5, true]
                params: {overwrite: no, needed: }
                queue: on
                overwrite: yes
                lowercase: False
                """).get(0);

        assertThat(read.toString().replace('"', '\''))
                .isEqualTo("{'args':['2027-05-20','02:30','1.10','007','no','1e3','0x1F',5,1.5,true],"
                        + "'params':{'overwrite':'no','needed':null},'queue':'on','overwrite':true,'lowercase':false}");
        assertThat(parse("b.yaml", RequestFiles.write(read))).containsExactly((ObjectNode) read);
    }

    @Test
    void anchorsAndMergesAreSpelledOut() {
        assertThat(parse("a.yaml", "steps:\n- &one {id: a, top: 1}\n- {<<: *one, id: b}")
                        .get(0)
                        .at("/steps/1")
                        .toString())
                .contains("\"id\":\"b\"", "\"top\":1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a.yaml | top: {{params.top}}          | placeholder at /top has no quotes
            a.yaml | a: 1\\ncron: */5 * * * *     | line 2
            a.yaml | cron: @daily                 | put quotes around
            a.yaml | a:\\n\\tb: 1                 | Use plain spaces to indent
            a.yaml | a: 1\\na: 2                  | duplicate key a
            a.yaml | name:nightly                 | a space after each colon
            a.yaml | "# nothing"                  | is empty
            a.yaml | a: &a [*a]                   | too large or too deep
            a.json | {'a': 1}                     | line 1, is not valid JSON
            """)
    void aMistakeIsNamed(String file, String text, String message) {
        assertThatThrownBy(() -> parse(file, text.translateEscapes())).hasMessageContainingAll(file, message);
    }

    @Test
    void aFileInAnotherEncodingIsRefused() {
        assertThatThrownBy(() -> RequestFiles.parse("a.yaml", CLEAN.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("Save it as UTF-8");
    }
}
