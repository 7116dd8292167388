package dev.bobbin.ledger.mail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.request.ReplyAddress;
import dev.bobbin.model.state.AwaitedReplies;
import dev.bobbin.model.state.Decisions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplyQueuesTest {
    private final List<HeldReply> dropped = new ArrayList<>();
    private final ReplyQueues queues = new ReplyQueues((reply, reason) -> dropped.add(reply));
    private Instant now = Instant.parse("2027-01-01T00:00:00Z");
    private long offset;

    @Test
    void aRefusedReplyBacksOffAndIsDroppedAfterAnHourWhileNewOnesGoAtOnce() {
        HeldReply refused = add("red", "topic");
        List<Long> tries = new ArrayList<>();
        for (long second = 0; dropped.isEmpty(); second++, now = now.plusSeconds(1)) {
            HeldReply fresh = add("red", "topic");
            List<HeldReply> sent = drain(refused::equals);
            assertThat(sent).contains(fresh);
            if (sent.contains(refused)) {
                tries.add(second);
            }
        }

        assertThat(tries).startsWith(0L, 1L, 3L, 7L, 15L, 31L, 61L, 91L).endsWith(3_601L);
        assertThat(dropped).containsExactly(refused);
    }

    @Test
    void aRouteThatHangsDelaysNoOtherAndOnlyItLosesRepliesToTheLimit() {
        add("red", "hung");
        queues.takeDue(now);
        List<HeldReply> others = List.of(add("red", "sound"), add("blue", "hung"));
        for (int i = 0; i < 2 * ReplyQueues.MAX_OF_A_TENANT; i++) {
            add("red", "hung");
        }

        assertThat(drain(reply -> false)).isEqualTo(others);
        assertThat(dropped.size()).isBetween(ReplyQueues.MAX_OF_A_TENANT, ReplyQueues.MAX_OF_A_TENANT * 12 / 10);
    }

    @Test
    void manyBrokenRoutesAreRetriedAFewAtATimeAndLetANewReplyPass() {
        IntStream.range(0, 500).forEach(topic -> add("red", "missing-" + topic));
        drain(reply -> true);
        now = now.plusSeconds(1);
        HeldReply fresh = add("red", "sound");

        assertThat(queues.takeDue(now))
                .hasSize(ReplyQueues.MAX_ROUTES_AT_ONCE + 1)
                .anyMatch(batch -> batch.replies().contains(fresh));
    }

    private List<HeldReply> drain(Predicate<HeldReply> fails) {
        List<HeldReply> tried = new ArrayList<>();
        for (List<ReplyQueues.Batch> due = queues.takeDue(now); !due.isEmpty(); due = queues.takeDue(now)) {
            for (ReplyQueues.Batch batch : due) {
                tried.addAll(batch.replies());
                queues.finish(batch, batch.replies().stream().filter(fails).toList(), now);
            }
        }
        return tried;
    }

    private HeldReply add(String tenant, String topic) {
        AwaitedReplies.Recipient recipient = new AwaitedReplies.Recipient(new ReplyAddress(topic, null), Map.of());
        HeldReply reply =
                new HeldReply(HeldReply.newKey(new Decisions.Reply(tenant, recipient, null, ""), now), offset++);
        queues.add(reply);
        return reply;
    }
}
