package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.request.Action;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cancelling by filter and maintenance, where they meet pipelines and schedules. */
class OperatingGroupsTest extends ScheduleCase {
    private static final String STEPS = "'steps': [{'id': 'a', 'type': 'tool'}, {'id': 'b', 'type': 'tool'}]";

    @ParameterizedTest
    @ValueSource(strings = {"'all': true", "'where': {'type': 'pipeline'}", "'where': {'label': 'team=a'}"})
    void aPipelineThatMatchesEndsAsCancelledWithItsSteps(String filter) {
        accept("{'type': 'pipeline', 'requestId': 'p', 'labels': {'team': 'a'}, " + STEPS + "}");
        accept("{'type': 'pipeline', 'requestId': 'q', 'labels': {'team': 'a'}, 'after': 'p', " + STEPS + "}");

        answer("{'type': 'cancel', " + filter + "}");

        assertThat(List.of("p", "p.a", "p.b", "q", "q.a", "q.b").stream().map(this::result))
                .extracting(job -> job.at("/error/code").asText() + " by "
                        + job.path("cancelledBy").asText())
                .containsOnly("CANCELLED by ann");
    }

    @Test
    void whatArrivesOrFallsDueDuringMaintenanceRunsAfterItAndHasNotTimedOut() {
        apply("'cron': '@hourly'");
        setMaintenance(true);
        accept("{'type': 'pipeline', 'requestId': 'p', 'timeout': '1m', " + STEPS + "}");
        runUntil("2027-01-01T02:30:00Z");

        assertThat(working()).isEmpty();
        assertThat(ended()).isEmpty();
        assertThat(waitsOf(job("p"))).contains("the end of maintenance");

        setMaintenance(false);
        succeedAll();
        assertThat(ended()).contains("p=SUCCEEDED", "t.20270101T010000Z=SUCCEEDED", "t.20270101T020000Z=SUCCEEDED");
    }

    private void setMaintenance(boolean on) {
        send(null, new Action.SetMaintenance(on, null));
    }
}
