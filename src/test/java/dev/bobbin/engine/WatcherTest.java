package dev.bobbin.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.JobState;
import dev.bobbin.testing.Inbox;
import dev.bobbin.testing.TestJobs;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WatcherTest implements Watcher.Listener {
    private final FakeEngine engine = new FakeEngine();
    private final Inbox<String> heard = new Inbox<>();
    private final JobState job = TestJobs.in(Attempt.Phase.RUNNING);
    private Watcher watcher;

    @AfterEach
    void stop() {
        watcher.close();
    }

    @Test
    void aRunsEndIsReportedOnce() throws InterruptedException {
        watch(Duration.ZERO);
        engine.statuses.put(job.attemptKey(), RunStatus.of(RunStatus.State.FAILED, ""));
        assertThat(heard.next()).isEqualTo("ended FAILED");

        watcher.watch(TestJobs.in(Attempt.Phase.RUNNING));
        engine.awaitPolls();

        assertThat(heard.unread()).isEmpty();
    }

    @Test
    void aPollThatFailsIsReportedOnceForEachCauseAndThenTakenBack() throws InterruptedException {
        engine.pollFault = new ConnectException("Connection refused");
        watch(Duration.ZERO);
        assertThat(heard.next()).isEqualTo("held Hadoop to answer (Connection refused)");
        engine.awaitPolls();

        engine.pollFault = new IOException("odd");
        assertThat(heard.next()).isEqualTo("held another try at reading its status (java.io.IOException: odd)");

        engine.pollFault = null;
        assertThat(heard.next()).isEqualTo("progressed 0.0");
    }

    @Test
    void anApplicationThatYarnDoesNotStartIsHeldWithYarnsReason() throws InterruptedException {
        engine.statuses.put(job.attemptKey(), accepted("[Sat Jan 02] Queue's AM resource limit exceeded."));
        watch(Duration.ZERO);
        assertThat(heard.next())
                .isEqualTo("held YARN to start application_1_0007 (Queue's AM resource limit exceeded.)");
        engine.awaitPolls();

        engine.statuses.put(job.attemptKey(), FakeEngine.running(0.5));
        assertThat(heard.next()).isEqualTo("progressed 0.5");
    }

    @Test
    void theUsualWaitForAMasterIsNoHold() {
        engine.statuses.put(job.attemptKey(), accepted("Waiting for its container."));
        watch(Duration.ofHours(1));

        engine.awaitPolls();

        assertThat(heard.unread()).isEmpty();
    }

    @Override
    public void progressed(JobState watched, RunStatus status) {
        heard.accept("progressed " + status.progress());
    }

    @Override
    public void ended(JobState watched, RunStatus end) {
        heard.accept("ended " + end.state());
    }

    @Override
    public void held(JobState watched, String reason) {
        heard.accept("held " + reason);
    }

    private void watch(Duration usualWait) {
        watcher = new Watcher("test", engine, usualWait, attempt -> false, this);
        watcher.watch(job);
        watcher.start();
    }

    private static RunStatus accepted(String diagnostics) {
        ApplicationReport report = org.apache.hadoop.yarn.util.Records.newRecord(ApplicationReport.class);
        report.setApplicationId(ApplicationId.newInstance(1, 7));
        report.setYarnApplicationState(YarnApplicationState.ACCEPTED);
        report.setFinalApplicationStatus(FinalApplicationStatus.UNDEFINED);
        report.setDiagnostics(diagnostics);
        return RunStatus.of(report);
    }
}
