package dev.bobbin.engine.yarn;

import dev.bobbin.tasks.attempt.TaskFailure;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** An attempt's folder in memory. */
public final class FakeFiles implements ApplicationFiles {
    public final Map<String, History> histories = new HashMap<>();

    byte[] submission;

    @Override
    public String location() {
        return "memory";
    }

    @Override
    public Optional<byte[]> submission() {
        return Optional.ofNullable(submission);
    }

    @Override
    public void deleteStaging() {
        submission = null;
    }

    @Override
    public boolean hasHistory() {
        return !histories.isEmpty();
    }

    @Override
    public Optional<History> history(String applicationId) {
        return Optional.ofNullable(histories.get(applicationId));
    }

    @Override
    public Optional<TaskFailure> taskFailure() {
        return Optional.empty();
    }
}
