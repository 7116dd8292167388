package dev.bobbin.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''     | ''     | false | true  | false
            ''     | ''     | true  | false | false
            a, ops | ''     | true  | true  | false
            a      | ''     | false | false | false
            a      | b, ops | true  | true  | true
            """)
    void theListsGiveATopicItsRole(
            String editor, String admin, boolean authentication, boolean edits, boolean administers) {
        TopicSettings topics = new SmallRyeConfigBuilder()
                .withDefaultValues(Map.of(
                        "bobbin.topics.prefix", "bobbin", "bobbin.topics.editor", editor, "bobbin.topics.admin", admin))
                .withMapping(TopicSettings.class)
                .build()
                .getConfigMapping(TopicSettings.class);

        assertThat(topics.isEditor("ops", authentication)).isEqualTo(edits);
        assertThat(topics.isAdmin("ops")).isEqualTo(administers);
    }
}
