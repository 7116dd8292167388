package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two tenants' histories with crashes, redelivery, paused old leaders, maintenance, failing publishes and a forgetful YARN. */
class DeciderSimulationTest {
    private static final int HISTORIES = 3_000;
    private static final int HISTORIES_WITH_TEMPLATES = Integer.getInteger("histories", 80);
    private static final int STEPS = 250;
    private static final Failure REFUSAL = Failure.permanent(new JobError(ErrorCode.OUTPUT_EXISTS, "taken meanwhile"));

    @Test
    void thePromisesHoldAfterEveryStepOfEveryHistory() {
        assertThat(play(HISTORIES, false))
                .contains(
                        "SUCCEEDED",
                        "CANCELLED",
                        "TIMEOUT",
                        "CONFLICT",
                        "DEPENDENCY_FAILED",
                        "TASK_FAILED",
                        "OUTPUT_EXISTS",
                        "ABANDONED",
                        "HELD_BY_MAINTENANCE",
                        "RETRY_HELD_BY_MAINTENANCE",
                        "OUTCOME_UNKNOWN",
                        "REQUEST_EXPIRED",
                        "JOB_NOT_FOUND");
    }

    @Test
    void withSchedulesPipelinesAndBackfillsEachTimeHasOneRunOrOneRecordedSkip() {
        assertThat(play(HISTORIES_WITH_TEMPLATES, true))
                .contains("OVERLAP", "REPLACED", "OUTAGE", "TOO_OLD", "PAUSED")
                .contains("PIPELINE SUCCEEDED", "PIPELINE FAILED", "PIPELINE KILLED", "KEPT", "INPUT_NOT_FOUND")
                .contains("BACKFILLED first", "BACKFILLED again");
    }

    /** Returns the kinds of ending that the histories reached. */
    private static Set<String> play(int histories, boolean withTemplates) {
        Set<String> outcomes = new HashSet<>();
        for (int seed = 0; seed < histories; seed++) {
            try {
                new Run(new Random(seed), outcomes, withTemplates).play();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + ": " + e, e);
            }
        }
        return outcomes;
    }

    private static final class Run {
        private final Random random;
        private final Limits limits;
        private final SimulatedTraffic traffic;
        private final SimulatedCluster cluster;
        private final Promises promises;
        private final SchedulePromises times;
        /** Null in a history without them. */
        private final SimulatedTemplates templates;

        private final MemoryLedger ledger = new MemoryLedger();
        private final List<JobState> effects = new ArrayList<>();
        private final List<JobState> oldLeadersEffects = new ArrayList<>();
        private final List<Observation> inbox = new ArrayList<>();
        private final Set<AttemptKey> refused = new HashSet<>();
        private Instant now = Instant.parse("2027-01-01T00:00:00Z");
        private Decider decider;
        private int nextCommand;

        Run(Random random, Set<String> outcomes, boolean withTemplates) {
            this.templates = withTemplates ? new SimulatedTemplates(random) : null;
            this.times = new SchedulePromises(outcomes);
            this.random = random;
            Duration retention = random.nextBoolean() ? Duration.ofMinutes(2) : Duration.ofDays(7);
            limits = new Limits(
                    1 + random.nextInt(4),
                    3 + random.nextInt(10),
                    1L << 40,
                    1L << 40,
                    retention,
                    Duration.ofMinutes(1),
                    Duration.ofSeconds(2),
                    Map.of(JobId.DEFAULT_TENANT, Integer.MAX_VALUE, "red", 2));
            traffic = new SimulatedTraffic(random);
            cluster = new SimulatedCluster(random);
            promises = new Promises(limits, cluster, outcomes);
            decider = ledger.restart(limits, now);
        }

        void play() {
            if (templates != null) {
                Stream.of("chain", "plain").forEach(name -> traffic.send(templates.apply(name), now));
            }
            for (int step = 0; step < (templates == null ? STEPS : 2 * STEPS); step++) {
                randomStep();
                promises.checkCluster(ledger.view()::hasEnded);
            }
            traffic.setMaintenance(false);
            if (templates != null) {
                pauseSchedules();
            }
            runUntilQuiet();
            promises.checkNothingIsLost(traffic.acknowledged);
            promises.checkReplies(traffic.awaitingReplies, traffic.acknowledged);
            if (templates != null) {
                toBoth("resume");
                times.checkEachTimeUpTo(now);
            }
        }

        private void pauseSchedules() {
            while (!traffic.isForwarded()) {
                traffic.forward(random.nextInt(2), false);
            }
            toBoth("pause");
        }

        private void toBoth(String type) {
            Stream.of("chain", "plain").forEach(name -> traffic.call(SimulatedTemplates.named(type, name, "")));
            while (nextCommand < traffic.commands.size()) {
                dispatch(true, true);
            }
        }

        private void runUntilQuiet() {
            for (int round = 0; round < 2_000 && !isQuiet(); round++) {
                now = now.plusSeconds(1);
                traffic.forward(round % 2, false);
                List.copyOf(effects).forEach(this::work);
                cluster.finishSome();
                lookForData();
                dispatch(true, true);
                promises.checkCluster(ledger.view()::hasEnded);
            }
        }

        private boolean isQuiet() {
            return traffic.isForwarded()
                    && nextCommand == traffic.commands.size()
                    && ledger.view().jobs().active().isEmpty();
        }

        private void randomStep() {
            switch (random.nextInt(300)) {
                case 0, 1 -> traffic.setMaintenance(true);
                case 2, 3, 4, 5, 6, 7 -> traffic.setMaintenance(false);
                case 8 -> traffic.cancelWaitingJobs(random.nextBoolean() ? "red" : JobId.DEFAULT_TENANT);
                default -> {}
            }
            int roll = random.nextInt(100);
            if (roll < 5 && templates != null) {
                traffic.send(templates.next(times.known, now), now);
                lookForData();
            } else if (roll < 8) {
                traffic.sendRequest(now);
            } else if (roll < 18) {
                traffic.forward(random.nextInt(2), random.nextInt(4) == 0);
            } else if (roll < 19) {
                traffic.rewind();
            } else if (roll < 20 && !effects.isEmpty()) {
                traffic.abandon(effects.get(random.nextInt(effects.size())).id());
            } else if (roll < 48) {
                dispatch(true, true);
            } else if (roll < 50) {
                // A crash, or a commit whose outcome the dispatcher never learns.
                dispatch(random.nextBoolean(), false);
            } else if (roll < 78 && !effects.isEmpty()) {
                work(effects.get(random.nextInt(effects.size())));
            } else if (roll >= 78 && roll < 83 && !oldLeadersEffects.isEmpty()) {
                // Harsher than life: the successor even hears what the old leader saw.
                carryOut(oldLeadersEffects.remove(random.nextInt(oldLeadersEffects.size())))
                        .ifPresent(inbox::add);
            } else if (roll >= 83 && roll < 90) {
                cluster.finishSome();
            } else if (roll == 90) {
                cluster.restart();
            } else if (roll == 91) {
                cluster.forgetFinished();
            } else if (roll > 91) {
                now = now.plusSeconds(random.nextInt(random.nextInt(8) == 0 ? 150 : 10));
            }
        }

        private void lookForData() {
            if (templates == null) {
                return;
            }
            for (JobState job : ledger.view().jobs().active()) {
                for (Wait.Data data : job.awaitedData()) {
                    inbox.add(
                            random.nextInt(5) > 0
                                    ? new Observation.Looked(job.attemptKey(), Set.of(data.path()), null, null)
                                    : new Observation.Looked(
                                            job.attemptKey(),
                                            Set.of(),
                                            null,
                                            new JobError(ErrorCode.INPUT_NOT_FOUND, "never came")));
                }
            }
        }

        private void work(JobState job) {
            troubleWith(job).or(() -> carryOut(job)).ifPresent(seen -> {
                inbox.addAll(Collections.nCopies(1 + random.nextInt(2), seen));
                if (!(seen instanceof Observation.Progressed || seen instanceof Observation.Held)) {
                    effects.remove(job);
                }
            });
        }

        /** One tenant's file system is often away, and now and then it refuses an output for good. */
        private Optional<Observation> troubleWith(JobState job) {
            if (!job.id().tenant().equals("red") || !job.phase().ignoresCancel() || random.nextBoolean()) {
                return Optional.empty();
            }
            if (job.phase() == Attempt.Phase.PUBLISHING
                    && !cluster.published.contains(job.attemptKey())
                    && random.nextInt(4) == 0) {
                // What an old leader still does in this phase would be refused as well.
                refused.add(job.attemptKey());
            }
            return Optional.of(new Observation.Held(job.attemptKey(), job.phase(), "the file system"));
        }

        private Optional<Observation> carryOut(JobState job) {
            return job.phase() == Attempt.Phase.PUBLISHING && refused.contains(job.attemptKey())
                    ? Optional.of(new Observation.Concluded(job.attemptKey(), job.phase(), Conclusion.failed(REFUSAL)))
                    : cluster.work(job);
        }

        private void dispatch(boolean commits, boolean survives) {
            Collections.shuffle(inbox, random);
            List<Observation> taken = inbox.subList(0, Math.min(inbox.size(), 1 + random.nextInt(6)));
            int end = Math.min(traffic.commands.size(), nextCommand + random.nextInt(5));
            Decisions decisions = decider.decide(
                    List.copyOf(taken),
                    traffic.commands.subList(nextCommand, end).iterator(),
                    now);
            taken.clear();
            nextCommand = end;
            if (commits) {
                ledger.commit(decisions, nextCommand, decider.nextSequence());
                promises.committed(decisions);
                times.committed(decisions, now);
            }
            if (survives) {
                decisions.jobs().values().forEach(this::follow);
                return;
            }
            oldLeadersEffects.addAll(effects);
            effects.clear();
            inbox.clear();
            decider = ledger.restart(limits, now);
            nextCommand = (int) ledger.view().checkpoint().nextCommandOffset();
            ledger.view().snapshot().active().forEach(this::follow);
        }

        /** Work that is under way is not called back: it may still land after its phase is over. */
        private void follow(JobState job) {
            effects.stream()
                    .filter(earlier -> earlier.sequence() == job.sequence())
                    .forEach(oldLeadersEffects::add);
            effects.removeIf(earlier -> earlier.sequence() == job.sequence());
            if (job.phase() != Attempt.Phase.ENDED && job.runsWork()) {
                effects.add(job);
            }
        }
    }
}
