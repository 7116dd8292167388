package dev.bobbin.ledger.records;

import java.util.Optional;

/** Reads single records of the ledger back. Compaction never changes a record's offset. */
public interface RecordSource {
    /** Empty once compaction has removed it. It throws a {@code KafkaException} while Kafka is away. */
    Optional<StoredRecord> at(long offset);

    /** Offers a record that has just passed by, and that is likely to be asked for soon. */
    default void offer(StoredRecord record) {}
}
