package dev.bobbin.model.result;

import dev.bobbin.model.JobId;
import dev.bobbin.model.state.Wait;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@link Wait} as users see it.
 *
 * @param text what follows "waiting for"; for another job it is that job's id
 * @param jobs the jobs that the text names
 */
public record WaitSummary(String kind, String text, List<JobId> jobs) {
    public static WaitSummary of(Wait wait) {
        if (wait instanceof Wait.Success success) {
            return new WaitSummary("job", success.job().value(), List.of(success.job()));
        }
        if (wait instanceof Wait.Turn turn) {
            return new WaitSummary("turn", turn.after().value(), List.of(turn.after()));
        }
        if (wait instanceof Wait.Start start) {
            return new WaitSummary("pipeline", "the start of " + start.pipeline(), List.of(start.pipeline()));
        }
        if (wait instanceof Wait.Data data) {
            return new WaitSummary("data", data.path(), List.of());
        }
        if (wait instanceof Wait.Slot slot) {
            return held("slot", "a free slot", slot.holders());
        }
        if (wait instanceof Wait.Room room) {
            return held("claim", "room on " + room.resource(), room.holders());
        }
        if (wait instanceof Wait.Retry retry) {
            return new WaitSummary("retry", "retry at " + retry.time(), List.of());
        }
        if (wait instanceof Wait.Outage outage) {
            return new WaitSummary("outage", outage.what(), List.of());
        }
        if (wait instanceof Wait.Resumption resumption) {
            String reason = resumption.maintenance().reason();
            return new WaitSummary(
                    "maintenance", "the end of maintenance" + (reason == null ? "" : " (" + reason + ")"), List.of());
        }
        return new WaitSummary("unknown", "something that only a later release can name", List.of());
    }

    public static List<String> textsOf(List<Wait> waits) {
        return waits.stream().map(wait -> of(wait).text()).distinct().toList();
    }

    private static WaitSummary held(String kind, String what, Wait.Holders holders) {
        List<String> parts =
                new ArrayList<>(holders.named().stream().map(JobId::value).toList());
        int others = holders.count() - parts.size();
        if (others > 0) {
            parts.add(others + (others == 1 ? " other job" : " other jobs"));
        }
        return new WaitSummary(
                kind, parts.isEmpty() ? what : what + " (held by " + String.join(", ", parts) + ")", holders.named());
    }
}
