package dev.bobbin.admission;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.request.WaitFor;
import dev.bobbin.tenant.Tenant;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that every job's request may have, as they were sent. */
record CommonFields(
        @Nullable JobId requestId,
        @Nullable String name,
        @Nullable EngineKind engine,
        @Nullable String queue,
        @Nullable Integer priority,
        @Nullable Map<String, String> labels,
        @Nullable Map<String, String> conf,
        @Nullable Duration timeout,
        @Nullable Integer maxAttempts,
        @Nullable List<JobId> after,
        @Nullable List<String> waitFor,
        @Nullable Duration waitTimeout) {

    private static final Duration DEFAULT_WAIT = Duration.ofHours(24);
    private static final int MAX_WAIT_FOR = 100;
    private static final int MAX_ATTEMPTS = 10;
    private static final int MAX_AFTER = 1_000;
    private static final int MAX_LABELS = 32;
    private static final int MAX_LABEL_LENGTH = 256;
    private static final int MAX_CONF_LENGTH = 4_096;
    private static final Pattern QUEUE = Pattern.compile("[A-Za-z0-9._-]{1,200}");

    /** What is usable of a request's name and labels, however wrong the rest of it is. */
    static Naming namingIn(JsonNode request) {
        Map<String, String> usable = new LinkedHashMap<>();
        request.path("labels")
                .propertyStream()
                .filter(label -> label.getValue().isValueNode()
                        && isLabel(label.getKey(), label.getValue().asText()))
                .limit(MAX_LABELS)
                .forEach(label -> usable.put(label.getKey(), label.getValue().asText()));
        String given = request.path("name").asText("");
        return new Naming(JobId.isName(given) ? given : null, usable);
    }

    private static boolean isLabel(String key, String value) {
        return !key.isEmpty()
                && !key.contains("=")
                && key.length() <= MAX_LABEL_LENGTH
                && value.length() <= MAX_LABEL_LENGTH;
    }

    void check() {
        require(
                name == null || JobId.isName(name),
                "'name' must be 1 to 80 ASCII letters, digits, '.', '_' or '-', starting with a letter or a digit.");
        require(
                queue == null || QUEUE.matcher(queue).matches(),
                "'queue' must be 1 to 200 ASCII letters, digits, '.', '_' or '-'.");
        require(isTimeout(timeout), "'timeout' must be from 1 second to 365 days.");
        require(isTimeout(waitTimeout), "'waitTimeout' must be from 1 second to 365 days.");
        require(
                waitFor == null || waitFor.size() <= MAX_WAIT_FOR,
                "'waitFor' may name at most " + MAX_WAIT_FOR + " paths. Use a glob, or wait for a marker file.");
        require(
                maxAttempts == null || (maxAttempts >= 1 && maxAttempts <= MAX_ATTEMPTS),
                "'maxAttempts' must be from 1 to " + MAX_ATTEMPTS + ".");
        require(after == null || after.size() <= MAX_AFTER, "'after' may name at most " + MAX_AFTER + " jobs.");
        if (labels != null) {
            require(labels.size() <= MAX_LABELS, "'labels' may have at most " + MAX_LABELS + " entries.");
            labels.forEach((key, value) -> require(
                    isLabel(key, value),
                    "The label " + Texts.quote(key) + " needs a name without '=', and a name and a value of at most "
                            + MAX_LABEL_LENGTH + " characters."));
        }
        if (conf != null) {
            conf.forEach((key, value) -> require(
                    !value.contains("${")
                            && value.length() <= MAX_CONF_LENGTH
                            && value.chars().noneMatch(Character::isISOControl),
                    "The conf value of " + Texts.quote(key) + " must have at most " + MAX_CONF_LENGTH
                            + " characters, no" + " control characters, and no '${', which Hadoop would expand."));
        }
    }

    List<JobId> awaitedJobs(Tenant tenant, Optional<JobId> inputFrom) {
        return Stream.concat(requireNonNullElse(after, List.<JobId>of()).stream(), inputFrom.stream())
                .map(id -> id.within(tenant.name()))
                .distinct()
                .toList();
    }

    @Nullable
    WaitFor awaitedData(Tenant tenant) {
        return waitFor == null || waitFor.isEmpty()
                ? null
                : new WaitFor(
                        waitFor.stream()
                                .map(path -> tenant.paths().admit(path).toString())
                                .distinct()
                                .toList(),
                        requireNonNullElse(waitTimeout, DEFAULT_WAIT));
    }

    static boolean isTimeout(@Nullable Duration time) {
        return time == null || (time.toSeconds() > 0 && time.compareTo(JobRequest.LONGEST_TIMEOUT) <= 0);
    }

    static void require(boolean holds, String message) {
        if (!holds) {
            throw JobException.invalid(message);
        }
    }
}
