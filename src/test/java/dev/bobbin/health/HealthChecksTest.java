package dev.bobbin.health;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

class HealthChecksTest {
    @Test
    void aFailedCommitIsExplainedOnlyInKafkasWords() {
        assertThat(HealthChecks.publicCause(new KafkaException(new TopicAuthorizationException("bobbin.results"))))
                .isEqualTo("bobbin.results");
        assertThat(HealthChecks.publicCause(new KafkaException(new IllegalStateException("No job red~payroll"))))
                .contains("IllegalStateException", "log")
                .doesNotContain("payroll");
    }
}
