package dev.bobbin.ledger.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import dev.bobbin.ledger.Entry;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Command;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Records that a real service wrote in format 1. Every later release must read them whole, so the file never changes. */
class FormatTest {
    static List<String> records() throws IOException {
        return Resources.readLines(Resources.getResource("formats/ledger-1.tsv"), UTF_8);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("records")
    void nothingOfAStoredRecordIsLost(String line) {
        String key = line.substring(0, line.indexOf('\t'));
        byte[] stored = line.substring(key.length() + 1).getBytes(UTF_8);

        Object read = key.equals("command")
                ? Json.read(stored, Command.class)
                : Entry.parse(key, stored).value();

        assertThat(Json.read(Json.write(read), JsonNode.class)).isEqualTo(Json.read(stored, JsonNode.class));
    }

    @Test
    void aLaterFormatStopsTheReader() {
        ConsumerRecord<byte[], byte[]> record = new ConsumerRecord<>("bobbin.ledger", 0, 7, null, null);
        record.headers().add(Format.HEADER, "2".getBytes(UTF_8));
        assertThatThrownBy(() -> Format.isBobbins(record)).hasMessageContaining("Upgrade this replica");
    }
}
