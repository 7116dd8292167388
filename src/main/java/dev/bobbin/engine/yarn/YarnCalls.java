package dev.bobbin.engine.yarn;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.state.AttemptKey;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What one application's life needs of the ResourceManager. */
public interface YarnCalls {
    /** Empty if YARN never had the application, or has forgotten it. */
    Optional<RunStatus> find(String applicationId) throws IOException;

    /** Whether the ResourceManager has restarted since it gave out this id. */
    boolean hasRestartedSince(String applicationId) throws IOException;

    /**
     * YARN ignores a second submission of an id for as long as it remembers the first. A refusal is an exception that
     * is caused by a {@link org.apache.hadoop.yarn.exceptions.YarnException}.
     */
    void submit(byte[] submission) throws IOException;

    /** Returns once the application is over. One that YARN does not know is as good as killed. */
    void kill(String applicationId) throws IOException;

    /** The ids of the current user's unfinished applications that carry the attempt's tag. */
    List<String> activeOf(AttemptKey attempt) throws IOException;
}
