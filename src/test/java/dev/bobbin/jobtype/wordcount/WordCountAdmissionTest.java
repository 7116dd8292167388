package dev.bobbin.jobtype.wordcount;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.JsonText;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The checks of a word count's fields, and the form in which they are stored. */
class WordCountAdmissionTest extends WordCountCase {
    @Test
    void aRequestThatUsesNoNewFieldIsStoredAsTheFirstReleaseStoredIt() throws IOException {
        String stored = ("{'inputPaths':[],'inputFrom':'pull','outputPath':'file://" + folder
                        + "/out','encoding':'auto',"
                        + "'tokenizer':'WORDS','lowercase':false,'stopWords':[],'minCount':1,'top':20,"
                        + "'outputLayout':'TIMESTAMPED','overwrite':false}")
                .replace('\'', '"');
        WordCountSpec spec = admit(
                json(
                        "'inputFrom': 'pull', 'outputPath': '@/out', 'include': [], 'exclude': [], 'userWords': [], 'day': null"));
        assertThat(JsonText.of(spec)).hasToString(stored);
        assertThat(Json.MAPPER.readValue(stored, WordCountSpec.class)).isEqualTo(spec);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'inputPaths': []                                 | inputPaths
            'inputFrom': 'pull'                              | either
            'inputPaths': ['@/in', null]                     | null
            'inputPaths': ['']                               | empty
            'outputPath': null                               | outputPath
            'encoding': 'GBK8'                               | GBK8
            'encoding': ''                                   | encoding
            'stopWords': [null]                              | stopWords
            'minCount': -1                                   | minCount
            'day': '2024-05-20'                              | outputLayout
            'day': '20.5.2024', 'outputLayout': 'table'      | 20.5.2024
            'exclude': ['a[']                                | exclude
            'userWords': ['云原生']                           | chinese
            'userWords': ['C++'], 'tokenizer': 'chinese'     | C++
            'top': 1001                                      | 1000
            'maxWordLength': 0                               | maxWordLength
            'maxWordLength': 9, 'tokenizer': 'whitespace'    | no length limit
            """)
    void rejectsABadFieldByName(String change, String named) throws IOException {
        ObjectNode request = json("'inputPaths': ['@/in'], 'outputPath': '@/out'");
        request.setAll(json(change));

        assertRefused(ErrorCode.INVALID_REQUEST, () -> admit(request)).hasMessageContaining(named);
    }

    @Test
    void theDefaultWordLengthMayBeSpelledOut() throws IOException {
        String fields = "'inputFrom': 'pull', 'outputPath': '@/out'";

        assertThat(admit(json(fields + ", 'maxWordLength': 50"))).isEqualTo(admit(json(fields)));
    }

    @Test
    void admitsASpecThatSurvivesTheLedger() throws IOException {
        WordCountSpec spec = admit(json("'inputFrom': 'pull', 'outputPath': '@/x/../out', 'encoding': 'gbk'"));

        assertThat(spec.encoding()).isEqualTo("GBK");
        assertThat(spec.outputPath()).isEqualTo("file://" + folder + "/out");
        assertThat(type.inputFrom(spec)).contains(new JobId("pull"));
        assertThat(Json.read(Json.write(spec), WordCountSpec.class)).isEqualTo(spec);
    }
}
