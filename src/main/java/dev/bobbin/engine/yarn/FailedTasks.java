package dev.bobbin.engine.yarn;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.jobhistory.EventType;
import org.apache.hadoop.mapreduce.jobhistory.HistoryEvent;
import org.apache.hadoop.mapreduce.jobhistory.TaskAttemptStartedEvent;
import org.apache.hadoop.mapreduce.jobhistory.TaskAttemptUnsuccessfulCompletionEvent;
import org.apache.hadoop.mapreduce.jobhistory.TaskFailedEvent;
import org.apache.hadoop.mapreduce.jobhistory.TaskFinishedEvent;

/** Finds in a history's events the task that failed its job. It remembers only tasks that are under way. */
final class FailedTasks {
    private final Map<TaskID, Map<TaskAttemptID, String>> containers = new HashMap<>();
    private final Map<TaskID, History> failing = new LinkedHashMap<>();

    /** Present once a task has used up its attempts. */
    Optional<History> see(HistoryEvent event) {
        if (event instanceof TaskAttemptStartedEvent started) {
            containers
                    .computeIfAbsent(started.getTaskId(), task -> new HashMap<>())
                    .put(started.getTaskAttemptId(), started.getContainerId().toString());
        } else if (event instanceof TaskAttemptUnsuccessfulCompletionEvent attempt && isFailure(event)) {
            String container =
                    containers.getOrDefault(attempt.getTaskId(), Map.of()).get(attempt.getTaskAttemptId());
            History.Place place = container == null
                    ? null
                    : new History.Place(container, attempt.getHostname() + ":" + attempt.getPort());
            failing.put(
                    attempt.getTaskId(),
                    new History(false, Map.of(), requireNonNullElse(attempt.getError(), ""), place));
        } else if (event instanceof TaskFinishedEvent finished) {
            containers.remove(finished.getTaskId());
            failing.remove(finished.getTaskId());
        } else if (event instanceof TaskFailedEvent failed && event.getEventType() == EventType.TASK_FAILED) {
            containers.remove(failed.getTaskId());
            return Optional.ofNullable(failing.remove(failed.getTaskId()))
                    .filter(unused -> "FAILED".equals(failed.getTaskStatus()));
        }
        return Optional.empty();
    }

    /** For a job that failed with no task having used up its attempts. */
    History firstUnrecovered() {
        return failing.values().stream().findFirst().orElse(new History(false, Map.of(), "", null));
    }

    private static boolean isFailure(HistoryEvent event) {
        return event.getEventType() == EventType.MAP_ATTEMPT_FAILED
                || event.getEventType() == EventType.REDUCE_ATTEMPT_FAILED;
    }
}
