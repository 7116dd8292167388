package dev.bobbin.model.state;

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

    private static final List<RecordKind<?>> ALL = List.of(EARLY_CANCEL, READ_MARK, INSTALLATION, MAINTENANCE, REPLIES);

    public static Optional<RecordKind<?>> withPrefix(String prefix) {
        return ALL.stream().filter(kind -> kind.prefix.equals(prefix)).findFirst();
    }

    public String keyOf(String name) {
        return prefix + "/" + name;
    }
}
