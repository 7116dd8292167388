package dev.bobbin.decide.jobs;

import dev.bobbin.model.request.Command;
import java.time.Instant;
import java.util.List;

/** Works out what the commands that start jobs lead to. It puts nothing on the board, and refuses with a {@link JobException}. */
public interface Starter {
    /** The command's own job comes first. */
    List<NewJob> jobsOf(Command command, Instant now);

    /** Carries out a command that starts no work, such as a template's change or a dry run, and returns its answer. */
    Object answerTo(Command command, Instant now);
}
