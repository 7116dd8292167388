package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.bobbin.admission.Admission;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.result.Verdict;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.model.state.StepState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A decider that is sent requests as users write them, with single quotes for double ones. */
abstract class JsonCase extends DeciderCase {
    Admission admission = ToyTypes.ADMISSION;
    final List<JobState> results = new ArrayList<>();

    Verdict rest(String json) {
        Command command = admission.admit(
                ToyTypes.envelope(JobId.DEFAULT_TENANT, new Origin.Rest("call" + offset++, "ann"), json));
        return Iterables.getOnlyElement(decide(List.of(), List.of(command)).verdicts());
    }

    Decisions produce(String topic, String json) {
        Origin origin = new Origin.Kafka(topic, topic, 0, offset++, now.toEpochMilli(), -1);
        return decide(List.of(), List.of(admission.admit(ToyTypes.envelope(JobId.DEFAULT_TENANT, origin, json))));
    }

    /** Returns the id of the job that it started. */
    String accept(String json) {
        Verdict verdict = rest(json);
        assertThat(verdict.error()).isNull();
        return verdict.jobId().value();
    }

    JsonNode answer(String json) {
        Verdict verdict = rest(json);
        assertThat(verdict.error()).isNull();
        return verdict.answer().tree();
    }

    String refusal(String json) {
        JobError error = rest(json).error();
        assertThat(error).isNotNull();
        return error.code() + ": " + error.message();
    }

    /** As the dispatcher does, it decides again at once while an alarm is due. */
    @Override
    Decisions decide(List<Observation> observations, List<Command> commands) {
        Decisions first = super.decide(observations, commands);
        results.addAll(first.results());
        while (decider.nextAlarm().filter(alarm -> !alarm.isAfter(now)).isPresent()) {
            results.addAll(super.decide(List.of(), List.of()).results());
        }
        return first;
    }

    /** The dispatcher stays up meanwhile. */
    void runUntil(String time) {
        Instant end = Instant.parse(time);
        while (now.isBefore(end)) {
            now = Collections.min(
                    List.of(end, now.plusSeconds(29), decider.nextAlarm().orElse(end)));
            decide(List.of(), List.of());
        }
    }

    /** There is no dispatcher until then. */
    void takeOverAt(String time) {
        now = Instant.parse(time);
        takeOver();
    }

    void takeOver() {
        decider = ledger.restart(admission, limits, now);
        decide(List.of(), List.of());
    }

    void succeed(String id, String outputPath, Map<String, Object> details) {
        advanceTo(id, Attempt.Phase.PUBLISHING);
        Outcome outcome = new Outcome(
                outputPath, Map.of("Rows.BAD", 7L), List.of(), Maps.transformValues(details, Json.MAPPER::valueToTree));
        decide(
                List.of(new Observation.Concluded(
                        job(id).attemptKey(), Attempt.Phase.PUBLISHING, Conclusion.succeeded(outcome))),
                List.of());
    }

    /** Lets every job succeed that runs, or starts meanwhile. */
    void succeedAll() {
        for (List<String> ids = working(); !ids.isEmpty(); ids = working()) {
            ids.forEach(this::succeed);
        }
    }

    List<String> working() {
        return runningIds().stream().filter(id -> job(id).runsWork()).toList();
    }

    void stopped(String id) {
        decide(List.of(new Observation.Stopped(job(id).attemptKey(), List.of(), "", 0)), List.of());
    }

    JsonNode result(String id) {
        return JsonText.of(JobExecutionResult.detailed(
                        job(id), ledger.view().jobs().occupancy().waitsOf(job(id))))
                .tree();
    }

    /** As ID=STATUS. */
    List<String> steps(String pipeline) {
        return StepState.allOf(job(pipeline)).stream()
                .map(step -> step.jobId() + "=" + step.status())
                .toList();
    }

    List<String> ended() {
        return results.stream().map(job -> job.id() + "=" + job.status()).toList();
    }

    List<String> activeIds() {
        return ledger.view().jobs().active().stream()
                .map(job -> job.id().value())
                .toList();
    }
}
