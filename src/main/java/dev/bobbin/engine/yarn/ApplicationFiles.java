package dev.bobbin.engine.yarn;

import dev.bobbin.tasks.attempt.TaskFailure;
import java.io.IOException;
import java.util.Optional;

/** What an attempt's folder holds for and from its applications, which outlasts YARN's memory of them. */
public interface ApplicationFiles {
    /** For messages. */
    String location();

    /** Empty once a cancel or the clean-up has deleted it. */
    Optional<byte[]> submission() throws IOException;

    /** Deletes the submission, and the files without which an application that is submitted late cannot start. */
    void deleteStaging() throws IOException;

    /** Whether any master has begun to leave its history. */
    boolean hasHistory() throws IOException;

    /** Empty if the master was killed, crashed or never started. */
    Optional<History> history(String applicationId) throws IOException;

    Optional<TaskFailure> taskFailure() throws IOException;
}
