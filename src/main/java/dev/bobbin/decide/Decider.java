package dev.bobbin.decide;

import dev.bobbin.decide.groups.Backfills;
import dev.bobbin.decide.groups.Pipelines;
import dev.bobbin.decide.groups.Reruns;
import dev.bobbin.decide.groups.TemplateRuns;
import dev.bobbin.decide.groups.Templates;
import dev.bobbin.decide.jobs.Alarms;
import dev.bobbin.decide.jobs.Arrivals;
import dev.bobbin.decide.jobs.Attempts;
import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.Cancels;
import dev.bobbin.decide.jobs.Entrance;
import dev.bobbin.decide.jobs.Filling;
import dev.bobbin.decide.jobs.Journal;
import dev.bobbin.decide.jobs.Lifecycle;
import dev.bobbin.decide.jobs.Repeats;
import dev.bobbin.decide.jobs.Starter;
import dev.bobbin.decide.schedules.Schedules;
import dev.bobbin.decide.schedules.TemplateEdits;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.state.Archive;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.RecordKind;
import dev.bobbin.model.state.Snapshot;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/**
 * Every decision that the dispatcher makes. It reads no clock and knows only what it is handed: equal inputs give equal
 * {@link Decisions}. Whoever fails to commit those must drop this object and resume from the ledger.
 *
 * <p>The decisions hold no list of effects, because a job's phase says what is to be done.
 */
public final class Decider {
    private final Limits limits;
    private final Alarms alarms = new Alarms();
    private final Journal journal;
    private final Board board;
    private final Lifecycle lifecycle;
    private final Attempts attempts;
    private final Cancels cancels;
    private final Arrivals arrivals;
    private final Pipelines pipelines;
    private final Backfills backfills;
    private final Schedules schedules;

    /**
     * The archive must show each batch of decisions before the next input arrives. {@code heldLetters} says how many of a
     * tenant's letters wait for a topic that refuses writes.
     */
    public Decider(
            Snapshot snapshot,
            Archive archive,
            ToIntFunction<String> heldLetters,
            Repeats repeats,
            Filling filling,
            Limits limits,
            Instant now) {
        this.limits = limits;
        journal = new Journal(archive);
        board = new Board(snapshot, journal, alarms, limits, now);
        lifecycle = new Lifecycle(board, filling);
        attempts = new Attempts(board, lifecycle, limits);
        cancels = new Cancels(board, attempts, alarms, snapshot.all(RecordKind.EARLY_CANCEL));
        Entrance entrance = new Entrance(board, lifecycle, cancels);
        Templates templates = new Templates(snapshot, journal, limits);
        TemplateRuns runs = new TemplateRuns(board, templates, filling, entrance, lifecycle, heldLetters, limits);
        pipelines = new Pipelines(board, lifecycle, attempts);
        backfills = new Backfills(board, lifecycle, attempts, templates, runs, alarms);
        schedules = new Schedules(board, attempts, templates, runs, alarms, now);
        Starter starter = new CommandStarter(
                board, new Reruns(board, limits), runs, backfills, new TemplateEdits(board, templates, schedules));
        arrivals = new Arrivals(board, entrance, cancels, starter, repeats, limits, snapshot.all(RecordKind.READ_MARK));
        snapshot.active().forEach(job -> backfills.follow(job, now));
    }

    /** It may stop before the last command, to bound a batch's memory. The caller commits, and calls again with the rest. */
    public Decisions decide(List<Observation> observations, Iterator<Command> commands, Instant now) {
        schedules.noteTime(now);
        observations.forEach(observation -> attempts.observe(observation, now));
        startWhatFits(now);
        while (!journal.isHeavy() && commands.hasNext()) {
            Command command = commands.next();
            arrivals.receive(command, now);
            followGroups(now);
            if (limits.isFull(board.occupancy().backlogOf(command.tenant()))) {
                startWhatFits(now);
            }
        }
        // At least one alarm rings in each batch, so that heavy commands cannot starve them.
        for (Optional<Alarms.Subject> due = alarms.takeDue(now); due.isPresent(); ) {
            ring(due.get(), now);
            followGroups(now);
            due = journal.isHeavy() ? Optional.empty() : alarms.takeDue(now);
        }
        startWhatFits(now);
        return journal.close(limits, now);
    }

    /** When {@link #decide} next has something to do without any input. That can be at once. */
    public Optional<Instant> nextAlarm() {
        return alarms.first();
    }

    private void startWhatFits(Instant now) {
        followGroups(now);
        lifecycle.startWhatFits(now);
        followGroups(now);
    }

    /** Lets pipelines, back-fills and schedules act on what has become of their jobs, and on what follows from that. */
    private void followGroups(Instant now) {
        lifecycle.startGroups(now);
        for (List<JobState> changed = board.takeTurningPoints();
                !changed.isEmpty();
                changed = board.takeTurningPoints()) {
            for (JobState job : changed) {
                schedules.follow(job, now);
                backfills.follow(job, now);
            }
            pipelines.follow(changed, now);
            lifecycle.startGroups(now);
        }
    }

    private void ring(Alarms.Subject subject, Instant now) {
        if (subject instanceof Alarms.OfEarlyCancel cancel) {
            cancels.giveUp(cancel.target(), now);
        } else if (subject instanceof Alarms.OfSchedule schedule) {
            schedules.ring(schedule.template(), now);
        } else if (subject instanceof Alarms.OfBackfill backfill) {
            backfills.ring(backfill.job(), now);
        } else if (subject instanceof Alarms.OfJob alarm) {
            JobState job = board.active(alarm.job()).orElseThrow();
            if (job.status() == JobStatus.PENDING) {
                lifecycle.giveUpOnUnknownIds(job, now);
            } else {
                attempts.onAlarm(job, now);
            }
        }
    }

    public long nextSequence() {
        return board.nextSequence();
    }
}
