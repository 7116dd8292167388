package dev.bobbin.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.bobbin.engine.FakeEngine;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.testing.Inbox;
import dev.bobbin.testing.TestJobs;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectsTest {
    private final CountDownLatch fileSystemAnswers = new CountDownLatch(1);

    @TempDir
    Path temp;

    private DispatchRig rig;

    @BeforeEach
    void start() throws IOException {
        rig = new DispatchRig(temp);
    }

    @AfterEach
    void stop() {
        fileSystemAnswers.countDown();
        rig.close();
    }

    @Test
    void aJobWithNothingToRunIsConcludedByItsTypeWhileYarnIsAway() throws InterruptedException {
        rig.yarn.pollFault = new ConnectException();
        rig.type.planning = attempt -> new Plan.Run(new Work.Nothing(), Map.of("skipped", "4"));
        rig.type.concluding = attempt ->
                Conclusion.succeeded(Outcome.NONE.withLog(attempt.notes().get("skipped"), 0));

        assertThat(rig.run(TestJobs.staging())).isEqualTo(Conclusion.succeeded(Outcome.NONE.withLog("4", 0)));
    }

    @Test
    void aKillThatYarnRefusesIsShownUntilItWorks() throws Exception {
        rig.yarn.stopFault = new IOException("User bobbin cannot perform operation MODIFY_APP");

        rig.effects.follow(rig.jobIn(Phase.STOPPING, "red"));

        assertThat(rig.seen.next(Observation.Held.class).reason()).contains("stopping", "MODIFY_APP");
        rig.yarn.stopFault = null;
        rig.seen.next(Observation.Stopped.class);
    }

    @Test
    void aStepThatHangsWithoutAnErrorIsShownAndStillAnswers(@TempDir Path other) throws Exception {
        try (DispatchRig impatient = new DispatchRig(other, Duration.ZERO)) {
            impatient.type.planning = attempt -> {
                Uninterruptibles.awaitUninterruptibly(fileSystemAnswers);
                return new Plan.Run(new Work.Nothing(), Map.of());
            };
            impatient.effects.follow(TestJobs.staging());

            assertThat(impatient.seen.next(Observation.Held.class).reason()).startsWith("staging to finish");
            fileSystemAnswers.countDown();
            impatient.seen.next(Observation.Staged.class);
        }
    }

    @Test
    void aJobThatIsSeenEndedIsNoLongerWatched() throws Exception {
        JobState job = rig.jobIn(Phase.RUNNING, "red");
        rig.effects.follow(job);
        rig.effects.follow(TestJobs.in(Phase.ENDED, job, job.attempt().launch()));
        rig.yarn.statuses.put(job.attemptKey(), RunStatus.of(RunStatus.State.SUCCEEDED, ""));

        rig.effects.follow(rig.jobIn(Phase.RUNNING, "red"));
        rig.yarn.awaitPolls();

        assertThat(rig.seen.unread()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true, OUTCOME_UNKNOWN", "false, TASK_FAILED"})
    void anOutcomeThatCannotBeReadIsUnknownOnlyForADriver(boolean driver, ErrorCode code) throws Exception {
        rig.type.runsUsersCode = driver;
        JobState job = rig.jobIn(Phase.RUNNING, "red");
        rig.workspace.of(job.attempt().launch()).write(DriverReport.FILE, new byte[9 << 20]);
        if (!driver) {
            rig.type.concluding = attempt -> {
                throw new IOException("The summary is larger than any that Bobbin writes");
            };
        }
        rig.yarn.statuses.put(job.attemptKey(), RunStatus.of(RunStatus.State.SUCCEEDED, ""));

        rig.effects.follow(job);

        JobError error = rig.nextConclusion().failure().error();
        assertThat(error.code()).isEqualTo(code);
        assertThat(error.message()).contains("larger than any");
    }

    @Test
    void aTenantWhoseFileSystemHangsHoldsUpNoOthersProgressPublishingOrTidying() throws Exception {
        AtomicInteger hung = new AtomicInteger();
        FakeType.Action<Boolean> call = attempt -> {
            if (attempt.tenant().name().equals("red")) {
                hung.incrementAndGet();
                Uninterruptibles.awaitUninterruptibly(fileSystemAnswers);
            }
            return true;
        };
        rig.type.publishing = call;
        rig.type.counting = attempt -> call.on(attempt) ? Map.of("FILES", 2L) : Map.of();
        for (int i = 0; i < 10; i++) {
            followRunning("red");
            rig.effects.follow(rig.jobIn(Phase.PUBLISHING, "red"));
        }
        await().until(() -> hung.get() >= 16);

        JobState job = followRunning(JobId.DEFAULT_TENANT);
        assertThat(rig.seen.next(Observation.Progressed.class).soFar().counters())
                .containsEntry("FILES", 2L);
        rig.effects.follow(job.with(job.attempt().publishing()));
        assertThat(rig.seen.next(Observation.Concluded.class).attempt()).isEqualTo(job.attemptKey());
        rig.effects.follow(
                job.with(job.attempt().ended(null, Instant.now())).finish(JobStatus.SUCCEEDED, null, Instant.now()));
        await().until(() ->
                Files.notExists(Path.of(URI.create(job.attempt().launch().folder()))));
    }

    @Test
    void progressThatWasSlowToBeReadDoesNotWipeOutALaterHold() throws Exception {
        Inbox<Thread> readers = new Inbox<>();
        rig.type.counting = attempt -> {
            readers.accept(Thread.currentThread());
            Uninterruptibles.awaitUninterruptibly(fileSystemAnswers);
            return Map.of();
        };
        followRunning("red");
        Thread reader = readers.next();
        rig.yarn.pollFault = new ConnectException();
        rig.seen.next(Observation.Held.class);

        fileSystemAnswers.countDown();

        await().until(() -> Stream.of(reader.getStackTrace())
                .noneMatch(frame -> frame.getClassName().equals(Effects.class.getName())));
        assertThat(rig.seen.unread()).isEmpty();
    }

    private JobState followRunning(String tenant) throws IOException {
        JobState job = rig.jobIn(Phase.RUNNING, tenant);
        rig.yarn.statuses.put(job.attemptKey(), FakeEngine.running(0.5));
        rig.effects.follow(job);
        return job;
    }
}
