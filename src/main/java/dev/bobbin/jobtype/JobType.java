package dev.bobbin.jobtype;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tenant.Tenant;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/**
 * One kind of job. Implementations are beans; the dispatcher knows them only through this interface.
 *
 * <p>A {@link dev.bobbin.model.JobException} from any method rejects the request or fails the job at once. An {@link IOException} that
 * shows a file system to be unreachable is waited out, and the method is called again. Any method may also run twice,
 * or on two replicas at once, after a takeover. Those that take an attempt run as its tenant's Hadoop user.
 *
 * @param <S> a record of the request fields that belong to this type; absent fields arrive as null
 */
public interface JobType<S> {
    /** The request's {@code type}, in lower case. */
    String name();

    Class<S> specClass();

    /**
     * Whether its work is a {@link Work.Driver} or a {@link Work.Application}. Such a job gets one attempt unless it asks for more, and never the
     * local engine of a service that has a cluster.
     */
    default boolean runsUsersCode() {
        return false;
    }

    /** Checks a request without any I/O, and returns it with defaults filled in and paths qualified. */
    S admit(S spec, Tenant tenant);

    /**
     * Checks the keys of a request's {@code conf} that are this type's own, without any I/O.
     *
     * @return the other keys, which must be in {@code bobbin.conf.allowed}
     */
    default Set<String> checkConf(Map<String, String> conf, Tenant tenant) {
        return conf.keySet();
    }

    /** The ingest whose files the job reads, and which it therefore waits for. */
    default Optional<JobId> inputFrom(S spec) {
        return Optional.empty();
    }

    /** The fields that this type adds to a result, as they might be. A later step that uses one is checked with these. */
    default Map<String, Object> sampleResult(S spec) {
        return runsUsersCode() ? Map.of("exitCode", 0) : Map.of();
    }

    /** What the job must hold while it runs. {@code conf} is the request's. */
    default Optional<Claim> claim(S spec, Tenant tenant, Map<String, String> conf) {
        return Optional.empty();
    }

    /**
     * Describes the attempt's work. It checks its paths again, against the grants that the tenant has now. It may write
     * only to the attempt's folder, because the attempt may never be submitted.
     */
    Plan plan(S spec, AttemptContext attempt) throws IOException;

    /** Counters of a running attempt, read at most once a second. */
    default Map<String, Long> liveCounters(S spec, AttemptContext attempt) throws IOException {
        return Map.of();
    }

    /**
     * Reads the outcome of a run that has ended. Nothing becomes visible to readers here: a cancel can still win.
     *
     * @param run the engine's view: Hadoop's counters, and the failure if there was one
     */
    default Conclusion conclude(S spec, AttemptContext attempt, Conclusion run) throws IOException {
        return run;
    }

    /**
     * Makes a successful attempt's output visible. It is called until it returns or refuses, and resumes where an interrupted call stopped. The job can be
     * abandoned at any step, after which a {@link CleanUpHook} must put right what is half done.
     *
     * @return warnings to add to the job's result
     */
    default List<String> publish(S spec, AttemptContext attempt, Outcome outcome) throws IOException {
        return List.of();
    }

    /**
     * Shows the files in an ended job's {@code outputPath} that the job itself has made. Callers can download those, and no
     * others. It runs as the tenant's Hadoop user, on any replica.
     *
     * @throws java.io.FileNotFoundException with a message for the user, if they are gone
     */
    default void listOutput(JobState job, Location folder, Configuration conf, Consumer<OutputFile> visitor)
            throws IOException {}
}
