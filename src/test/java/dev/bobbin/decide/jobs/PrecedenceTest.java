package dev.bobbin.decide.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.decide.Requests;
import dev.bobbin.model.JobId;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Submission;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrecedenceTest {
    private static final int LENGTH = 5_000;

    private final Precedence precedence = new Precedence();
    private final Map<JobId, JobState> active = new HashMap<>();
    private int lookups;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChainCostsAFewStepsForEachJobInEitherOrder(boolean reversed) {
        for (int i = 1; i <= LENGTH; i++) {
            int link = reversed ? LENGTH + 1 - i : i;
            assertThat(arrive("j" + link, "j" + (link - 1))).isEmpty();
        }

        assertThat(lookups).isLessThan(5 * LENGTH);
        assertThat(arrive("j0", "j" + LENGTH)).contains(new JobId("j" + LENGTH));
    }

    private Optional<JobId> arrive(String id, String after) {
        JobState job = JobState.pending(Submission.of(
                new JobId(id),
                active.size(),
                Instant.EPOCH,
                id,
                Requests.of(request -> request.after = List.of(after)),
                Map.of()));
        Optional<JobId> cycle = precedence.cycleThrough(job, other -> {
            lookups++;
            return Optional.ofNullable(active.get(other));
        });
        precedence.add(job);
        active.put(job.id(), job);
        return cycle;
    }
}
