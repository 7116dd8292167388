package dev.bobbin.ledger.records;

import dev.bobbin.model.Json;
import dev.bobbin.model.state.JobState;

/** A ledger record's value as the topic has it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StoredRecord(long offset, int version, byte[] json) {
    public JobState asJob() {
        return version == 1 ? VersionOne.job(json) : Json.read(json, JobState.class);
    }
}
