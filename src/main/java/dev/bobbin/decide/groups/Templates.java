package dev.bobbin.decide.groups;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.bobbin.decide.jobs.Journal;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.schedule.RunHistory;
import dev.bobbin.model.schedule.ScheduleState;
import dev.bobbin.model.schedule.Template;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.RecordKind;
import dev.bobbin.model.state.Snapshot;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stored templates, with their schedules' states and histories. Each change goes into the batch that is being decided. */
public final class Templates {
    public static final int MAX_OF_A_TENANT = 20_000;

    /** How long a history may be once a tenant's templates and histories fill their share of the heap. */
    private static final int FEW_ENTRIES = 10;

    private final Journal journal;
    private final long maxBytes;
    private final Map<String, Template> templates;
    private final Map<String, ScheduleState> states;
    private final Map<String, RunHistory> histories;
    private final Multiset<String> counts = HashMultiset.create();
    private final Map<String, Long> bytes = new HashMap<>();

    public Templates(Snapshot snapshot, Journal journal, Limits limits) {
        this.journal = journal;
        this.maxBytes = limits.maxTemplateBytes();
        this.templates = snapshot.all(RecordKind.TEMPLATE);
        this.states = snapshot.all(RecordKind.SCHEDULE);
        this.histories = snapshot.all(RecordKind.HISTORY);
        templates.values().forEach(template -> count(template.id(), 1));
    }

    public Collection<Template> all() {
        return templates.values();
    }

    public Optional<Template> find(JobId id) {
        return Optional.ofNullable(templates.get(id.value()));
    }

    public Template named(JobId id) {
        return find(id).orElseThrow(() -> new JobException(Template.notFound(id.name())));
    }

    /** Empty for a template without a schedule. */
    public Optional<ScheduleState> stateOf(JobId id) {
        return Optional.ofNullable(states.get(id.value()));
    }

    public RunHistory historyOf(JobId id) {
        return histories.getOrDefault(id.value(), RunHistory.EMPTY);
    }

    public void requireRoomFor(Template template) {
        Optional<Template> replaced = find(template.id());
        long growth = template.heapBytes() - replaced.map(Template::heapBytes).orElse(0L);
        if (replaced.isEmpty() && counts.count(template.id().tenant()) >= MAX_OF_A_TENANT) {
            throw new JobException(
                    ErrorCode.FORBIDDEN, "A tenant may have " + MAX_OF_A_TENANT + " templates. Delete one first.");
        }
        if (growth > 0 && bytesOf(template.id()) + growth > maxBytes) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "The tenant's templates fill their share of the heap (" + (maxBytes >> 20)
                            + " MB). Delete some, or ask the operator for a larger heap.");
        }
    }

    public void put(Template template) {
        count(template.id(), -1);
        store(RecordKind.TEMPLATE, templates, template.id(), template);
        count(template.id(), 1);
    }

    /** Null if the template no longer has a schedule. */
    public void put(JobId id, @Nullable ScheduleState state) {
        store(RecordKind.SCHEDULE, states, id, state);
    }

    public void put(JobId id, RunHistory history) {
        int entries = bytesOf(id) > 2 * maxBytes ? FEW_ENTRIES : RunHistory.MAX_ENTRIES;
        count(id, -1);
        store(RecordKind.HISTORY, histories, id, history.latest(entries));
        count(id, 1);
    }

    public void delete(JobId id) {
        count(id, -1);
        store(RecordKind.TEMPLATE, templates, id, null);
        store(RecordKind.SCHEDULE, states, id, null);
        store(RecordKind.HISTORY, histories, id, null);
    }

    private <V> void store(RecordKind<V> kind, Map<String, V> all, JobId id, @Nullable V value) {
        V before = value == null ? all.remove(id.value()) : all.put(id.value(), value);
        if (!Objects.equals(before, value)) {
            journal.decisions().put(kind, id.value(), value);
        }
    }

    private void count(JobId id, int sign) {
        find(id).ifPresent(template -> {
            counts.setCount(id.tenant(), counts.count(id.tenant()) + sign);
            bytes.merge(
                    id.tenant(), sign * (template.heapBytes() + historyOf(id).heapBytes()), Long::sum);
        });
    }

    private long bytesOf(JobId id) {
        return bytes.getOrDefault(id.tenant(), 0L);
    }
}
