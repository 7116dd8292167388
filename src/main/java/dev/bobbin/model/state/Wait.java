package dev.bobbin.model.state;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.bobbin.model.JobId;
import java.time.Instant;
import java.util.List;

/** One thing that holds a job back. {@link dev.bobbin.model.result.WaitSummary} puts it into words. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "for", defaultImpl = Wait.Unknown.class)
@JsonSubTypes({
    @JsonSubTypes.Type(value = Wait.Success.class, name = "success"),
    @JsonSubTypes.Type(value = Wait.Turn.class, name = "turn"),
    @JsonSubTypes.Type(value = Wait.Start.class, name = "start"),
    @JsonSubTypes.Type(value = Wait.Data.class, name = "data"),
    @JsonSubTypes.Type(value = Wait.Retry.class, name = "retry"),
    @JsonSubTypes.Type(value = Wait.Outage.class, name = "outage"),
    @JsonSubTypes.Type(value = Wait.Unknown.class, name = "unknown")
})
public sealed interface Wait {
    /** Of a job in {@code after}. */
    record Success(JobId job) implements Wait {}

    /** The end of the job of the same name that came just before. */
    record Turn(JobId after) implements Wait {}

    /** Of a step's pipeline, which has waits of its own. */
    record Start(JobId pipeline) implements Wait {}

    /** A path or a glob of {@code waitFor}. */
    record Data(String path, Instant deadline) implements Wait {}

    record Retry(Instant time) implements Wait {}

    /** Something outside Bobbin, in words that follow "waiting for". */
    record Outage(String what) implements Wait {}

    /** Never stored: its holders change with every job that ends, so {@link Occupancy} works it out when asked. */
    record Slot(Holders holders) implements Wait {}

    /** Room for the job's claim. Like a slot, it is never stored. */
    record Room(String resource, Holders holders) implements Wait {}

    /** The end of maintenance. Like a slot, it is never stored. */
    record Resumption(Maintenance maintenance) implements Wait {}

    /** One that a later release recorded. */
    record Unknown() implements Wait {}

    /** The tenant's own oldest jobs among those that hold something, and how many hold it in all. */
    record Holders(List<JobId> named, int count) {}
}
