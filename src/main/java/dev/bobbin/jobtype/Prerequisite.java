package dev.bobbin.jobtype;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Something that the operator installs for a job type. Implementations are beans, which the start-up checks ask. */
public interface Prerequisite {
    /** What is there, and what the operator should know of it. */
    record Found(String description, List<String> warnings) {}

    String subject();

    /** Empty if it is not asked for. A {@link dev.bobbin.model.JobException} says why it is unusable. It uses no server. */
    Optional<Found> check() throws IOException;
}
