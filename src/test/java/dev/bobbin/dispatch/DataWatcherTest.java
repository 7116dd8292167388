package dev.bobbin.dispatch;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.decide.Requests;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Submission;
import dev.bobbin.model.state.Wait;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DataWatcherTest {
    private final Set<String> existing = ConcurrentHashMap.newKeySet();
    private final Map<String, IOException> faults = new ConcurrentHashMap<>();
    private final List<String> looks = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Observation> seen = new LinkedBlockingQueue<>();
    private final CountDownLatch thaw = new CountDownLatch(1);
    private final DataWatcher watcher = new DataWatcher(this::finds, 1_000, seen::add);
    private long sequence;

    private boolean finds(String tenant, Location pattern, Runnable beforeEachCall) throws IOException {
        beforeEachCall.run();
        if (pattern.name().equals("frozen")) {
            Uninterruptibles.awaitUninterruptibly(thaw);
        }
        looks.add(pattern.name());
        if (faults.containsKey(pattern.name())) {
            throw faults.get(pattern.name());
        }
        return existing.contains(pattern.name());
    }

    @AfterEach
    void close() {
        thaw.countDown();
        watcher.close();
    }

    private JobState waitFor(String id, String path, Duration timeout) {
        JobState job = JobState.pending(Submission.of(
                        new JobId(id), ++sequence, Instant.now(), null, Requests.of(request -> {}), Map.of()))
                .waiting(List.of(new Wait.Data(path, Instant.now().plus(timeout))));
        watcher.follow(job);
        return job;
    }

    private Observation.Looked next() throws InterruptedException {
        return (Observation.Looked) requireNonNull(seen.poll(20, TimeUnit.SECONDS));
    }

    @Test
    void jobsThatWaitForOnePathShareEachLook() throws InterruptedException {
        IntStream.range(0, 1_000).forEach(job -> waitFor("j" + job, "hdfs://a/x", Duration.ofHours(1)));
        await().until(() -> looks.size() >= 2);
        assertThat(seen).isEmpty();
        existing.add("x");

        Set<AttemptKey> told = new HashSet<>();
        while (told.size() < 1_000) {
            Observation.Looked looked = next();
            assertThat(looked.found()).containsExactly("hdfs://a/x");
            told.add(looked.attempt());
        }
        assertThat(looks).hasSizeLessThan(100);
    }

    @Test
    void aJobBehindABurstGetsItsFirstLookAtOnceAndTheOldestIsNotPassedOver() {
        waitFor("gate", "hdfs://a/frozen", Duration.ofHours(1));
        IntStream.range(0, 1_000).forEach(job -> waitFor("j" + job, "hdfs://a/" + job, Duration.ofHours(1)));
        waitFor("last", "hdfs://a/x", Duration.ofHours(1));

        thaw.countDown();

        await().until(() -> looks.size() >= 3);
        assertThat(List.copyOf(looks).subList(0, 3)).containsExactlyInAnyOrder("frozen", "x", "0");
    }

    @Test
    void dataThatCameWhileNobodyLookedBeatsTheDeadline() throws InterruptedException {
        existing.add("x");
        waitFor("a", "hdfs://a/x", Duration.ofHours(-1));
        assertThat(next().failure()).isNull();

        waitFor("b", "hdfs://a/y", Duration.ofHours(-1));
        assertThat(next().failure().code()).isEqualTo(ErrorCode.INPUT_NOT_FOUND);
    }

    @Test
    void anOutageIsReportedAndEndsNoWait() throws InterruptedException {
        faults.put("x", new ConnectException("refused"));
        waitFor("a", "hdfs://a/x", Duration.ofHours(-1));
        assertThat(next().trouble()).startsWith("Hadoop to answer");
        await().until(() -> looks.size() >= 2);
        existing.add("x");
        faults.clear();

        assertThat(next().found()).containsExactly("hdfs://a/x");
    }

    @Test
    void aFileSystemThatHangsHoldsUpNoOtherAndNoOtherTenant() throws InterruptedException {
        existing.add("x");
        waitFor("a", "hdfs://a/frozen", Duration.ofHours(1));
        JobState elsewhere = waitFor("b", "s3a://b/x", Duration.ofHours(1));
        JobState ofAnother = waitFor("red~c", "hdfs://a/x", Duration.ofHours(1));

        assertThat(List.of(next().attempt(), next().attempt()))
                .containsExactlyInAnyOrder(elsewhere.attemptKey(), ofAnother.attemptKey());
    }

    @Test
    void aJobThatHasEndedIsNoLongerLookedAfter() {
        JobState cancelled = waitFor("a", "hdfs://a/x", Duration.ofHours(1));
        await().until(() -> looks.contains("x"));
        watcher.follow(cancelled.finish(JobStatus.KILLED, null, Instant.now()));
        int before = Collections.frequency(looks, "x");
        waitFor("b", "hdfs://a/y", Duration.ofHours(1));
        await().until(() -> Collections.frequency(looks, "y") >= 4);

        assertThat(Collections.frequency(looks, "x")).isLessThanOrEqualTo(before + 1);
    }
}
