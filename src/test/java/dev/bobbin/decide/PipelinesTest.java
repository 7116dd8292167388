package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.admission.ListQuery;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.index.JobFilter;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PipelinesTest extends JsonCase {
    private static final String NIGHT = """
            {'type': 'pipeline', 'requestId': 'p', 'labels': {'team': 'a'}, 'priority': 3, 'steps': [
              {'id': 'pull', 'type': 'ftp-ingest'},
              {'id': 'count', 'type': 'count', 'inputFrom': 'pull'},
              {'id': 'load', 'type': 'tool', 'args': ['{{steps.count.outputPath}}/part', '{{jobId}}', '{{runId}}']},
              {'id': 'side', 'type': 'tool', 'after': [], 'labels': {'own': 'b'}}]}""";

    @Test
    void stepsRunInOrderAndThePipelinesResultComesLast() {
        accept(NIGHT);
        assertThat(runningIds()).containsExactly("p", "p.pull", "p.side");
        assertThat(ledger.view().jobs().occupancy().slotsTaken()).isEqualTo(2);
        assertThat(job("p.side").request().labels()).isEqualTo(Map.of("team", "a", "own", "b"));
        assertThat(job("p.side").request().priority()).isEqualTo(3);

        succeed("p.pull");
        assertThat(job("p.count").inputFrom()).contains(new JobId("p.pull"));
        assertThat(steps("p"))
                .containsExactly("p.pull=SUCCEEDED", "p.count=RUNNING", "p.load=PENDING", "p.side=RUNNING");
        takeOver();
        succeed("p.count", "/out/7", Map.of());
        takeOver();
        assertThat(job("p.load").request().spec().as(ToyTypes.Tool.class).args())
                .containsExactly("/out/7/part", "p.load", "p");
        succeedAll();

        assertThat(ended()).hasSize(5).endsWith("p=SUCCEEDED");
        assertThat(result("p").at("/steps/2/jobId").asText()).isEqualTo("p.load");
        assertThat(result("p.load").get("pipeline").asText()).isEqualTo("p");
        assertThat(ledger.view().backlogOf(JobId.DEFAULT_TENANT)).isEqualTo(Backlog.EMPTY);
    }

    @Test
    void aCountWithoutStepsHasAPipelineOnceAlsoOnAReplicaThatStartsLater() {
        accept(NIGHT);
        succeed("p.pull");
        JobFilter withoutSteps = new ListQuery(Map.of("steps", List.of("false"))).filter(tenant -> true);

        for (LedgerView view : List.of(ledger.view(), ledger.reopen())) {
            assertThat(view.jobs().count(withoutSteps))
                    .containsEntry(JobStatus.RUNNING, 1)
                    .containsEntry(JobStatus.PENDING, 0)
                    .containsEntry(JobStatus.SUCCEEDED, 0);
        }
    }

    @Test
    void aFailedStepFailsWhatFollowsItAndOtherBranchesFinish() {
        accept(NIGHT);
        conclude("p.pull", PERMANENT);
        assertThat(job("p").status()).isEqualTo(JobStatus.RUNNING);
        succeed("p.side");

        assertThat(steps("p")).containsExactly("p.pull=FAILED", "p.count=FAILED", "p.load=FAILED", "p.side=SUCCEEDED");
        assertThat(job("p").error())
                .isEqualTo(new JobError(ErrorCode.INPUT_NOT_FOUND, "The step 'pull' ended as FAILED. no input"));
    }

    @Test
    void aRerunKeepsTheStepsThatSucceededAndUsesTheirResults() {
        accept(NIGHT);
        accept("{'type': 'tool', 'requestId': 'report', 'after': ['p.load']}");
        succeed("p.pull");
        succeed("p.count", "/out/7", Map.of());
        conclude("p.load", PERMANENT);
        succeed("p.side");

        accept("{'type': 'rerun', 'jobId': 'p', 'requestId': 'q', 'downstream': true}");
        assertThat(steps("q"))
                .containsExactly("p.pull=SUCCEEDED", "p.count=SUCCEEDED", "q.load=RUNNING", "p.side=SUCCEEDED");
        assertThat(job("q.load").request().spec().as(ToyTypes.Tool.class).args())
                .startsWith("/out/7/part");
        assertThat(refusal("{'type': 'rerun', 'jobId': 'p'}"))
                .contains("CONFLICT", "rerun already, as 'q'", "when it has ended");
        succeedAll();
        assertThat(refusal("{'type': 'rerun', 'jobId': 'p'}")).endsWith("rerun that one.");

        assertThat(ended()).contains("q=SUCCEEDED").anyMatch(end -> end.matches("report\\.r\\w+=SUCCEEDED"));
        accept("{'type': 'rerun', 'jobId': 'q', 'requestId': 'r'}");
        assertThat(steps("r")).containsExactly("r.pull=RUNNING", "r.count=PENDING", "r.load=PENDING", "r.side=RUNNING");
        assertThat(job("r.count").inputFrom()).contains(new JobId("r.pull"));
    }

    @Test
    void aStepThatWasRerunByItselfDoesNotRunAgainWithItsPipeline() {
        accept(NIGHT);
        succeed("p.side");
        conclude("p.pull", PERMANENT);
        accept("{'type': 'rerun', 'jobId': 'p.pull', 'requestId': 'alone'}");
        assertThat(refusal("{'type': 'rerun', 'jobId': 'p'}")).contains("'alone' is still RUNNING");
        succeed("alone");

        accept("{'type': 'rerun', 'jobId': 'p', 'requestId': 'q'}");

        assertThat(steps("q")).startsWith("alone=SUCCEEDED", "q.count=RUNNING");
        assertThat(job("q.count").inputFrom()).contains(new JobId("alone"));
    }

    @Test
    void rerunningTheStepThatFailedWithItsDownstreamRerunsItsPipeline() {
        String rerun = "{'type': 'rerun', 'jobId': 'p.pull', 'requestId': 'fixed', 'downstream': true}";
        accept(NIGHT);
        succeed("p.side");
        conclude("p.pull", PERMANENT);

        assertThat(accept(rerun)).isEqualTo("fixed");
        assertThat(rest(rerun).repeat()).isTrue();
        String pipeline = result("fixed").get("pipeline").asText();
        assertThat(steps(pipeline))
                .containsExactly(
                        "fixed=RUNNING", pipeline + ".count=PENDING", pipeline + ".load=PENDING", "p.side=SUCCEEDED");
        assertThat(job(pipeline + ".count").inputFrom()).contains(new JobId("fixed"));
        assertThat(job(pipeline).submission().rerunOf()).isEqualTo(new JobId("p"));
    }

    @Test
    void aStepThatMayHaveRunIsRerunOnlyByForce() {
        accept(NIGHT);
        conclude("p.pull", PERMANENT);
        conclude("p.side", Failure.permanent(new JobError(ErrorCode.OUTCOME_UNKNOWN, "lost")));

        assertThat(refusal("{'type': 'rerun', 'jobId': 'p'}")).contains("'force'");
        accept("{'type': 'rerun', 'jobId': 'p', 'force': true}");
        assertThat(working()).hasSize(2);
    }

    @Test
    void aCancelStopsEveryStepAndEndsThePipelineOnceTheyHaveStopped() {
        accept(NIGHT);
        advanceTo("p.pull", Attempt.Phase.RUNNING);
        accept("{'type': 'cancel', 'jobId': 'p'}");
        assertThat(steps("p")).containsExactly("p.pull=RUNNING", "p.count=KILLED", "p.load=KILLED", "p.side=KILLED");

        takeOver();
        stopped("p.pull");

        assertThat(ended()).endsWith("p.pull=KILLED", "p=KILLED");
        assertThat(result("p.pull").get("cancelledBy").asText()).isEqualTo("ann");
    }

    @Test
    void aPipelinesTimeoutStopsItsSteps() {
        accept("{'type': 'pipeline', 'requestId': 'p', 'timeout': '1m', 'steps': [{'id': 'a', 'type': 'tool'}]}");
        pass(Duration.ofSeconds(61));

        assertThat(ended()).containsExactly("p.a=KILLED", "p=KILLED");
        assertThat(job("p").error().code()).isEqualTo(ErrorCode.TIMEOUT);
    }

    @Test
    void noStepStartsBeforeItsPipelineMayAndAllEndIfItNeverCan() {
        accept("{'type': 'tool', 'requestId': 'first'}");
        accept(NIGHT.replace("'priority': 3", "'after': ['first']"));
        assertThat(waitsOf(job("p.side"))).containsExactly("the start of p");

        conclude("first", PERMANENT);
        assertThat(ended()).hasSize(6).endsWith("p=FAILED");

        accept("{'type': 'rerun', 'jobId': 'first', 'downstream': true}");
        assertThat(activeIds()).hasSize(6);
        succeed(working().get(0));
        assertThat(working()).hasSize(2);
    }

    @Test
    void aPipelineEntersWholeOrNotAtAll() {
        accept("{'type': 'tool', 'requestId': 'p.side'}");
        assertThat(refusal(NIGHT)).contains("CONFLICT", "'p.side'");
        accept("{'type': 'tool', 'requestId': 'x', 'after': ['q']}");
        assertThat(
                        refusal(
                                "{'type': 'pipeline', 'requestId': 'q', 'steps': [{'id': 'a', 'type': 'tool', 'after': ['x']}]}"))
                .contains("cycle");
        accept("{'type': 'tool', 'requestId': 'y', 'after': ['r.a']}");
        assertThat(
                        refusal(
                                "{'type': 'pipeline', 'requestId': 'r', 'after': ['y'], 'steps': [{'id': 'a', 'type': 'tool'}]}"))
                .contains("cycle");

        assertThat(activeIds()).containsExactly("p.side", "x", "y");
    }

    @Test
    void aLaterJobCannotCloseACycleThroughAPipeline() {
        accept("{'type': 'pipeline', 'requestId': 'p', 'after': ['x'], 'steps': [{'id': 'a', 'type': 'tool'}]}");
        accept("{'type': 'pipeline', 'requestId': 'q', 'steps': [{'id': 'a', 'type': 'tool', 'after': ['y']}]}");

        assertThat(refusal("{'type': 'tool', 'requestId': 'x', 'after': ['p.a']}"))
                .contains("cycle");
        assertThat(refusal("{'type': 'tool', 'requestId': 'y', 'after': ['q']}"))
                .contains("cycle");
    }

    @Test
    void aRepeatStartsNothingAndAnotherPipelineIsAConflict() {
        accept(NIGHT);

        assertThat(rest(NIGHT.replace("'id': 'pull',", "'id': 'pull', 'priority': 3,"))
                        .repeat())
                .isTrue();
        assertThat(refusal(NIGHT.replace("/part", "/other"))).contains("CONFLICT");
    }

    @Test
    void aWordFromTheDataStaysAValue() {
        String pipeline = """
                {'type': 'pipeline', 'requestId': '%s', 'steps': [{'id': 'a', 'type': 'count'},
                  {'id': 'b', 'type': 'count', 'top': '{{steps.a.counters.Rows.BAD}}', 'outputPath': '/out/{{steps.a.topWords.0.word}}'}]}""";
        accept(pipeline.formatted("good"));
        accept(pipeline.formatted("bad"));
        succeed("good.a", "/o", Map.of("topWords", List.of(Map.of("word", "the"))));
        succeed("bad.a", "/o", Map.of("topWords", List.of(Map.of("word", ".."))));

        assertThat(job("good.b").request().spec().as(ToyTypes.Count.class))
                .isEqualTo(new ToyTypes.Count(null, null, "/out/the", 7));
        assertThat(job("bad").error().message()).contains("The step 'b'", "would add '..'");
    }

    @Test
    void aJobWaitsForItsDataOnceItsOtherWaitsAreOverAndHoldsNoSlot() {
        accept("{'type': 'tool', 'requestId': 'first'}");
        accept(
                "{'type': 'tool', 'requestId': 'a', 'after': ['first'], 'waitFor': ['/in/x', '/in/y*'], 'waitTimeout': '1h'}");
        pass(Duration.ofMinutes(30));
        succeed("first");
        takeOver();
        assertThat(job("a").awaitedData()).extracting(Wait.Data::deadline).containsOnly(now.plus(Duration.ofHours(1)));

        look("a", Set.of("file:///in/x"), "Hadoop to answer");
        assertThat(waitsOf(job("a"))).containsExactly("file:///in/y*", "Hadoop to answer");
        assertThat(runningIds()).isEmpty();
        look("a", Set.of("file:///in/y*"), null);
        assertThat(runningIds()).containsExactly("a");
    }

    private void look(String id, Set<String> found, String trouble) {
        decide(List.of(new Observation.Looked(job(id).attemptKey(), found, trouble, null)), List.of());
    }
}
