package dev.bobbin.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.metrics.LastSuccesses.Success;
import dev.bobbin.metrics.NotableJobs.Sighting;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.JobSummary;
import dev.bobbin.model.state.Submission;
import dev.bobbin.testing.TestJobs;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundedSeriesTest {
    private static final Instant START = Instant.parse("2027-03-01T00:00:00Z");
    private static final List<Scope> SCOPES =
            List.of(new Scope("default", "jar", "default"), new Scope("sales", "jar", "default"));

    private final NotableJobs notable = new NotableJobs();

    @Test
    void theNotableJobsAreTheLatestAndEachScopesSlowestOfTheDay() {
        Random random = new Random(8);
        List<Sighting> all = new ArrayList<>();
        Instant now = START;
        for (int i = 0; i < 5_000; i++) {
            now = now.plusSeconds(random.nextInt(120));
            // The second scope is rare and quick, so it would never be among the slowest overall.
            boolean rare = random.nextInt(20) == 0;
            Instant start =
                    now.minusSeconds(random.nextInt(rare ? 100 : 100_000)).minusNanos(i);
            JobId id = new JobId("job-" + i);
            Scope scope = SCOPES.get(rare ? 1 : 0);
            notable.note(new Sighting(id, i, scope, JobStatus.RUNNING, start, null), now);
            all.add(new Sighting(id, i, scope, JobStatus.SUCCEEDED, start, now));
            notable.note(all.get(i), now);
            if (i % 97 == 0) {
                assertThat(notable.at(now)).containsExactlyInAnyOrderElementsOf(expected(all, now));
            }
        }
        assertThat(notable.at(now.plus(Duration.ofHours(25)))).isEmpty();
    }

    @Test
    void aLongRunningJobStaysWhateverEndsMeanwhile() {
        Sighting running = new Sighting(new JobId("long"), 0, SCOPES.get(0), JobStatus.RUNNING, START, null);
        notable.note(running, START);
        Instant later = START.plus(Duration.ofDays(3));
        for (int i = 1; i < 200; i++) {
            notable.note(
                    new Sighting(
                            new JobId("job-" + i), i, SCOPES.get(0), JobStatus.FAILED, later.minusSeconds(i), later),
                    later);
        }
        assertThat(notable.at(later)).contains(running).hasSize(NotableJobs.RECENT + 1);
    }

    @Test
    void anIdThatIsUsedAgainHasOneSeries() {
        JobId id = new JobId("again");
        Sighting second = new Sighting(id, 2, SCOPES.get(0), JobStatus.PENDING, null, null);
        notable.note(new Sighting(id, 1, SCOPES.get(0), JobStatus.FAILED, START.minusSeconds(9), START), START);
        notable.note(second, START);

        assertThat(notable.at(START)).containsExactly(second);
    }

    @Test
    void aFloodOfNamesCostsOnlyThatTenantsStalest() {
        LastSuccesses successes = new LastSuccesses();
        Success others = new Success("sales", "nightly", START);
        successes.note(others);
        for (int i = 0; i < 5_000; i++) {
            successes.note(new Success("default", i % 500 == 0 ? "hourly" : "once-" + i, START.plusSeconds(i)));
        }
        assertThat(successes.all())
                .hasSize(LastSuccesses.MAX_NAMES_PER_TENANT + 1)
                .contains(others, new Success("default", "hourly", START.plusSeconds(4_500)));
    }

    @Test
    void queuesBeyondTheCapAreOtherButAConfiguredOneNeverIs() {
        Scopes scopes = new Scopes(List.of("jar"), Map.of("default", List.of("default", "reports")));

        List<String> labels = IntStream.range(0, 500)
                .mapToObj(i -> scopes.of(jobIn("queue-" + i)).queue())
                .distinct()
                .toList();

        assertThat(labels)
                .hasSize(Scopes.MAX_QUEUES_PER_TENANT - 1)
                .startsWith("queue-0")
                .endsWith("other");
        assertThat(scopes.of(jobIn("reports")).queue()).isEqualTo("reports");
    }

    private static JobSummary jobIn(String queue) {
        JobRequest request = TestJobs.request(job -> {
            job.type = "jar";
            job.queue = queue;
        });
        return JobSummary.of(JobState.pending(Submission.of(new JobId("job"), 1, START, null, request, Map.of())));
    }

    private static Set<Sighting> expected(List<Sighting> all, Instant now) {
        Instant from = now.minus(NotableJobs.WINDOW).truncatedTo(ChronoUnit.HOURS);
        Set<Sighting> expected = new HashSet<>(all.subList(Math.max(0, all.size() - NotableJobs.RECENT), all.size()));
        for (Scope scope : SCOPES) {
            all.stream()
                    .filter(job -> job.scope().equals(scope) && !job.finish().isBefore(from))
                    .sorted(Comparator.comparing(job -> Duration.between(job.finish(), job.start())))
                    .limit(NotableJobs.SLOWEST)
                    .forEach(expected::add);
        }
        return expected;
    }
}
