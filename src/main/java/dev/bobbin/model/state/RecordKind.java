package dev.bobbin.model.state;

import dev.bobbin.model.schedule.RunHistory;
import dev.bobbin.model.schedule.ScheduleState;
import dev.bobbin.model.schedule.Template;
import java.util.List;
import java.util.Optional;

/**
 * A kind of small record that the dispatcher keeps beside its jobs, under the keys {@code PREFIX/NAME}. To add one, list
 * it here: {@link Decisions#put} then stores it, and a {@link Snapshot} gives it back.
 */
public record RecordKind<V>(String prefix, Class<V> type) {
    public static final RecordKind<EarlyCancel> EARLY_CANCEL = new RecordKind<>("cancel", EarlyCancel.class);
    public static final RecordKind<ReadMark> READ_MARK = new RecordKind<>("mark", ReadMark.class);
    public static final RecordKind<String> INSTALLATION = new RecordKind<>("installation", String.class);
    public static final RecordKind<Maintenance> MAINTENANCE = new RecordKind<>("maintenance", Maintenance.class);
    public static final RecordKind<AwaitedReplies> REPLIES = new RecordKind<>("replies", AwaitedReplies.class);

    public static final RecordKind<Template> TEMPLATE = new RecordKind<>("template", Template.class);
    public static final RecordKind<ScheduleState> SCHEDULE = new RecordKind<>("schedule", ScheduleState.class);
    public static final RecordKind<RunHistory> HISTORY = new RecordKind<>("history", RunHistory.class);

    private static final List<RecordKind<?>> ALL =
            List.of(EARLY_CANCEL, READ_MARK, INSTALLATION, MAINTENANCE, REPLIES, TEMPLATE, SCHEDULE, HISTORY);

    public static Optional<RecordKind<?>> withPrefix(String prefix) {
        return ALL.stream().filter(kind -> kind.prefix.equals(prefix)).findFirst();
    }

    public String keyOf(String name) {
        return prefix + "/" + name;
    }
}
