package dev.bobbin.engine.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.RunStatus.State;
import dev.bobbin.model.state.AttemptKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A ResourceManager that restarts and forgets, and guards against nothing that the real one would not. */
public final class FakeYarn implements YarnCalls {
    /** Every start of an application, by attempt. */
    public final Map<AttemptKey, List<String>> started = new HashMap<>();

    /** Thrown by the next submission, which then has no effect. */
    public IOException refusal;

    /** Whether the next submission takes effect, and its caller sees a broken connection. */
    public boolean losesAnswer;

    private record Reserved(AttemptKey attempt, int epoch, FakeFiles files) {}

    private final Map<String, Reserved> reserved = new HashMap<>();
    private final Map<String, State> remembered = new TreeMap<>();
    private int epoch;

    /** Reserves an id, and saves its submission in the attempt's folder. */
    public String stage(AttemptKey attempt, FakeFiles files) {
        String id = "application_" + epoch + "_" + reserved.size();
        reserved.put(id, new Reserved(attempt, epoch, files));
        files.submission = id.getBytes(UTF_8);
        return id;
    }

    /** Its master leaves a history. */
    public void finish(String id, boolean succeeds) {
        remembered.put(id, succeeds ? State.SUCCEEDED : State.FAILED);
        filesOf(id).histories.put(id, new History(succeeds, Map.of(), "", null));
    }

    public void forgetFinished() {
        remembered.values().removeIf(state -> state != State.RUNNING);
    }

    public void restart() {
        epoch++;
        remembered.clear();
    }

    public List<String> running() {
        return remembered.keySet().stream()
                .filter(id -> remembered.get(id) == State.RUNNING)
                .toList();
    }

    public AttemptKey attemptOf(String id) {
        return reserved.get(id).attempt();
    }

    public FakeFiles filesOf(String id) {
        return reserved.get(id).files();
    }

    @Override
    public Optional<RunStatus> find(String id) {
        return Optional.ofNullable(remembered.get(id)).map(state -> RunStatus.of(state, ""));
    }

    @Override
    public boolean hasRestartedSince(String id) {
        return reserved.get(id).epoch() != epoch;
    }

    @Override
    public void submit(byte[] submission) throws IOException {
        IOException refused = refusal;
        refusal = null;
        if (refused != null) {
            throw refused;
        }
        String id = new String(submission, UTF_8);
        if (remembered.putIfAbsent(id, State.RUNNING) == null) {
            started.computeIfAbsent(attemptOf(id), unused -> new ArrayList<>()).add(id);
        }
        if (losesAnswer) {
            losesAnswer = false;
            throw new IOException("Connection reset");
        }
    }

    @Override
    public void kill(String id) {
        remembered.replace(id, State.RUNNING, State.KILLED);
    }

    @Override
    public List<String> activeOf(AttemptKey attempt) {
        return running().stream().filter(id -> attemptOf(id).equals(attempt)).toList();
    }
}
