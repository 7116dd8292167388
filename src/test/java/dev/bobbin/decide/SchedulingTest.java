package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.request.Claim;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchedulingTest extends DeciderCase {
    @Test
    void theHighestPriorityStartsFirstAndThenTheOldest() {
        restartWith(limits(1, 1_000));
        submit("running");
        submit("old");
        submit("young");
        submit("urgent", request -> request.priority = 5);

        for (String next : List.of("running", "urgent", "old", "young")) {
            assertThat(runningIds()).containsExactly(next);
            succeed(next);
        }
    }

    @Test
    void tenantsTakeTurnsWhateverTheirBacklogOrPriority() {
        restartWith(limits(1, 1_000));
        List.of("red~1", "red~2", "red~3").forEach(id -> submit(id, request -> request.priority = 9));
        List.of("blue~1", "blue~2").forEach(this::submit);
        for (String next : List.of("red~1", "blue~1", "red~2", "blue~2", "red~3")) {
            assertThat(runningIds()).containsExactly(next);
            succeed(next);
        }
    }

    @Test
    void smallClaimsOfOneTenantDoNotPassAnothersLargeOneForEver() {
        submit("red~1", request -> request.claim = new Claim("server", 1, 2));
        submit("blue~whole", request -> request.claim = new Claim("server", 2, 2));
        submit("red~2", request -> request.claim = new Claim("server", 1, 2));
        assertThat(runningIds()).containsExactly("red~1");
        succeed("red~1");
        assertThat(runningIds()).containsExactly("blue~whole");
    }

    @Test
    void aTenantStaysWithinItsOwnLimitAndHasNamesOfItsOwn() {
        List.of("red~1", "red~2", "red~3").forEach(this::submit);
        submit("blue~1", request -> request.name = "nightly");
        submit("1", request -> request.name = "nightly");
        submit("unknown~1");
        assertThat(runningIds()).containsExactlyInAnyOrder("red~1", "red~2", "blue~1", "1");
    }

    @Test
    void jobsOfOneNameRunInOrderWhateverTheirPriority() {
        submit("first", request -> request.name = "nightly");
        submit("second", request -> request.name = "nightly");
        submit("third", request -> {
            request.name = "nightly";
            request.priority = 9;
        });
        assertThat(waitsOf(job("third"))).containsExactly("second");

        cancel("second");
        assertThat(waitsOf(job("third"))).containsExactly("first");
        conclude("first", PERMANENT);

        assertThat(runningIds()).containsExactly("third");
    }

    @Test
    void aBusyResourceHoldsUpOnlyItsOwnJobs() {
        submit("a", request -> request.claim = new Claim("server", 3, 4));
        submit("b", request -> request.claim = new Claim("server", 2, 4));
        submit("c");
        assertThat(runningIds()).containsExactly("a", "c");

        succeed("a");

        assertThat(runningIds()).containsExactly("b", "c");
    }
}
