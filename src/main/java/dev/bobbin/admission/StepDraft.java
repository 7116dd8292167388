package dev.bobbin.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.bobbin.admission.placeholders.Filler;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.LateValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step whose placeholders are filled as far as they can be, before it is admitted as a job.
 *
 * @param written its fields as the pipeline shows them
 * @param request the same as an ordinary request, which names other steps by their job ids
 * @param after the steps that it waits for
 */
record StepDraft(String id, ObjectNode written, ObjectNode request, List<LateValue> late, List<String> after) {
    /** A step has these of its pipeline unless it has its own. */
    private static final List<String> INHERITED = List.of("engine", "queue", "priority", "maxAttempts", "waitTimeout");

    private static final List<String> MERGED = List.of("labels", "conf");

    private record Links(
            @Nullable List<String> after, @Nullable String inputFrom) {}

    /** {@code previous} is the step that is written before it, and {@code ids} has every step's job id. */
    static StepDraft of(
            String id, Filler.Filled filled, @Nullable String previous, Map<String, JobId> ids, ObjectNode pipeline) {
        ObjectNode request = filled.request().deepCopy();
        request.remove("id");
        Links links = RequestJson.bind(request, Links.class);
        Set<String> named = new LinkedHashSet<>(requireNonNullElseGet(
                links.after(), () -> Stream.ofNullable(previous).toList()));
        for (LateValue value : filled.late()) {
            value.pieces()
                    .forEach(piece -> ids.forEach((step, job) -> {
                        if (job.equals(piece.step())) {
                            named.add(step);
                        }
                    }));
        }
        UnaryOperator<String> asJob =
                name -> Optional.ofNullable(ids.get(name)).map(JobId::name).orElse(name);
        named.stream().map(asJob).forEach(request.putArray("after")::add);
        if (links.inputFrom() != null) {
            request.put("inputFrom", asJob.apply(links.inputFrom()));
            named.add(links.inputFrom());
        }
        inherit(pipeline, request);
        return new StepDraft(
                id,
                filled.request(),
                request,
                filled.late(),
                named.stream().filter(ids::containsKey).toList());
    }

    private static void inherit(ObjectNode pipeline, ObjectNode step) {
        for (String field : INHERITED) {
            if (pipeline.hasNonNull(field) && !step.hasNonNull(field)) {
                step.set(field, pipeline.get(field));
            }
        }
        for (String field : MERGED) {
            if (pipeline.get(field) instanceof ObjectNode common) {
                if (step.get(field) instanceof ObjectNode own) {
                    common.forEachEntry(own::putIfAbsent);
                } else if (!step.hasNonNull(field)) {
                    step.set(field, common);
                }
            }
        }
    }

    /** In the order of writing, except that each comes after those that it waits for. */
    static List<StepDraft> inOrder(List<StepDraft> drafts) {
        Map<String, StepDraft> ordered = new LinkedHashMap<>();
        while (ordered.size() < drafts.size()) {
            List<StepDraft> left = drafts.stream()
                    .filter(draft -> !ordered.containsKey(draft.id))
                    .toList();
            StepDraft next = left.stream()
                    .filter(draft -> ordered.keySet().containsAll(draft.after))
                    .findFirst()
                    .orElseThrow(() -> cycleAmong(Maps.uniqueIndex(left, StepDraft::id)));
            ordered.put(next.id, next);
        }
        return List.copyOf(ordered.values());
    }

    /** Each of the steps waits for another of them. */
    private static JobException cycleAmong(Map<String, StepDraft> steps) {
        List<String> walk = new ArrayList<>();
        String step = steps.keySet().iterator().next();
        while (!walk.contains(step)) {
            walk.add(step);
            step = requireNonNull(steps.get(step)).after.stream()
                    .filter(steps::containsKey)
                    .findFirst()
                    .orElseThrow();
        }
        return JobException.invalid("The steps form a cycle: "
                + String.join(" waits for ", walk.subList(walk.indexOf(step), walk.size())) + " waits for " + step
                + ". Remove one link. A step without 'after' waits for the one before it.");
    }
}
