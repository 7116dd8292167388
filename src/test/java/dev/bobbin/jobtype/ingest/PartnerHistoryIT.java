package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.jobtype.ingest.IngestRig.Run;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobStatus;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded histories of a feed over many nights. {@code -Dhistories=500} runs more of them. */
@Tag("long")
class PartnerHistoryIT extends ScriptedCase {
    private static final int NIGHTS = 8;
    private static final List<List<String>> HABITS =
            List.of(List.of("KEEP"), List.of("DELETE"), List.of("MOVE"), List.of("KEEP", "DELETE", "MOVE"));

    private final Map<Run, List<String>> counts = new LinkedHashMap<>();
    private final Set<String> everInOutput = new HashSet<>();
    private final List<Run> unsuccessful = new ArrayList<>();
    private Random random;
    private Partner partner;
    private List<String> habit;

    static IntStream seeds() {
        int first = Integer.getInteger("firstHistory", 0);
        return IntStream.range(first, first + Integer.getInteger("histories", 16));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingThatWasRemovedIsMissingAndEachVersionIsCountedOnce(int seed) throws IOException {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        habit = HABITS.get(seed % HABITS.size());
        partner = new Partner(server, random);
        for (int night = 0; night < NIGHTS; night++) {
            partner.deliver();
            for (int jobs = random.nextInt(3); jobs >= 0; jobs--) {
                somethingHappens();
            }
        }
        partner.mend();
        if (habit.contains("KEEP")) {
            partner.uploadAllAnew();
        }
        Set<String> lastDelivery = partner.waiting();
        ended(pull().start().finish().succeeded());

        List<String> counted = counts.values().stream().flatMap(List::stream).toList();
        assertThat(rig.texts().values()).as("what was removed from the server").containsAll(partner.removed);
        assertThat(everInOutput).containsAll(lastDelivery).doesNotContain(Partner.UNFINISHED);
        assertThat(counted).as("all successful counts").containsExactlyInAnyOrderElementsOf(everInOutput);
        for (Map.Entry<Run, List<String>> count : counts.entrySet()) {
            assertCountsTheSameOrNamesAFile(count.getKey(), count.getValue());
        }
    }

    private void somethingHappens() throws IOException {
        Run run = unsuccessful.isEmpty() || random.nextInt(3) > 0
                ? pull()
                : unsuccessful.get(random.nextInt(unsuccessful.size())).rerun();
        switch (random.nextInt(10)) {
            case 0, 1 -> ended(killed(run));
            case 2 -> ended(killed(run).nextAttempt());
            case 3 -> ended(run.start().conclude().kill());
            case 4 -> overlap(run, pull());
            case 5 -> ended(run.start().conclude().conclude().publish());
            case 6 -> {
                ended(run.start().finish());
                rig.ledger.forgetFinished();
                makeCompactionDue();
            }
            default -> ended(run.start().finish());
        }
    }

    private Run pull() throws IOException {
        String afterCopy = habit.get(random.nextInt(habit.size()));
        return rig.plan(
                "sourcePath",
                "/in",
                "afterCopy",
                afterCopy,
                "moveTo",
                afterCopy.equals("MOVE") ? "/done" : null,
                "minAge",
                afterCopy.equals("KEEP") ? "PT5M" : null,
                "exclude",
                List.of("readme"));
    }

    private Run killed(Run run) throws IOException {
        partner.hangSoon();
        run.start();
        await().pollInterval(Duration.ofMillis(2))
                .until(() -> partner.hangs() || run.isIdle() || run.status().state() != RunStatus.State.RUNNING);
        run.kill();
        partner.wake();
        await().pollInterval(Duration.ofMillis(2)).until(server.sessions::isEmpty);
        return run;
    }

    private void overlap(Run one, Run other) throws IOException {
        one.start();
        other.start().conclude();
        one.conclude();
        ended(one.publish());
        ended(random.nextBoolean() ? other.publish() : other.kill());
    }

    private void makeCompactionDue() throws IOException {
        Mirror mirror = Mirror.at(rig.output, rig.hadoop.conf());
        mirror.makeFolder(mirror.ownFolder());
        for (int file = 0; file < ReceiptCompaction.MAX_FILES; file++) {
            new Receipts(mirror).add(mirror.ownFolder(), writer -> {});
        }
    }

    private void ended(Run run) throws IOException {
        everInOutput.addAll(rig.texts().values());
        if (run.job().status() == JobStatus.SUCCEEDED) {
            counts.put(run, rig.count(run));
        } else {
            unsuccessful.add(run);
        }
    }

    private void assertCountsTheSameOrNamesAFile(Run run, List<String> atTheTime) throws IOException {
        try {
            assertThat(rig.count(run)).containsExactlyInAnyOrderElementsOf(atTheTime);
        } catch (JobException e) {
            assertThat(habit).as("%s", e.getMessage()).contains("KEEP");
            assertThat(e).hasMessageContaining(rig.output.toUri().getPath() + "/");
        }
    }
}
