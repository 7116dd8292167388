package dev.bobbin.decide;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import dev.bobbin.model.schedule.RunHistory;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.RecordKind;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A decider with one template, {@code t}. Its clock starts at midnight on Friday, 2027-01-01. */
abstract class ScheduleCase extends JsonCase {
    static final String TOOL = "{'type': 'tool', 'args': ['{{time}}']}";

    JsonNode apply(String schedule) {
        return apply(schedule, TOOL);
    }

    JsonNode apply(String schedule, String request) {
        return answer("{'type': 'template', 'name': 't', 'schedule': {" + schedule + "}, 'request': " + request + "}");
    }

    /** The nominal times of all runs, in the order in which they were made, less the year and the month. */
    List<String> runs() {
        return Stream.concat(results.stream(), ledger.view().jobs().active().stream())
                .filter(job -> job.submission().run().isPresent())
                .sorted(Comparator.comparingLong(JobState::sequence))
                .map(job -> brief(job.submission().occasion().time()))
                .toList();
    }

    List<String> skips() {
        return history().skips().stream()
                .map(skip -> brief(skip.from()) + ".." + brief(skip.to()) + " " + skip.count() + " "
                        + skip.reason().code())
                .toList();
    }

    RunHistory history() {
        return ledger.view().find(RecordKind.HISTORY, "t").orElse(RunHistory.EMPTY);
    }

    /** Each run succeeds as soon as it starts. */
    void runHappilyUntil(String time) {
        Instant end = Instant.parse(time);
        while (now.isBefore(end)) {
            runUntil(Comparators.min(end, decider.nextAlarm().orElse(end)).toString());
            succeedAll();
        }
    }

    private static String brief(Instant time) {
        return time.toString().substring("2027-01-".length(), "2027-01-01T00:00".length());
    }
}
