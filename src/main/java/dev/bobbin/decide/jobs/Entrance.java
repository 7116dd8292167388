package dev.bobbin.decide.jobs;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.InputFrom;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Submission;
import java.time.Instant;
import java.util.Optional;

/** Puts new jobs on the board. A pipeline and its steps enter together or not at all. */
public final class Entrance {
    private final Board board;
    private final Journal journal;
    private final Lifecycle lifecycle;
    private final Cancels cancels;

    public Entrance(Board board, Lifecycle lifecycle, Cancels cancels) {
        this.board = board;
        this.journal = board.journal();
        this.lifecycle = lifecycle;
        this.cancels = cancels;
    }

    /** If it cannot enter, this throws a {@link JobException} and changes nothing. */
    public void enter(NewJob arrival, Instant now) {
        Optional<JobError> refusal = takenStepId(arrival)
                .or(() -> cycle(arrival, ErrorCode.INVALID_REQUEST))
                .or(() -> wrongInput(arrival));
        if (refusal.isPresent()) {
            throw new JobException(refusal.get());
        }
        place(arrival, Optional.empty(), now);
    }

    /** For a job that follows another in a rerun. It cannot be rejected by itself, so it fails. */
    void enterBehind(NewJob arrival, Instant now) {
        place(arrival, cycle(arrival, ErrorCode.DEPENDENCY_FAILED), now);
    }

    private void place(NewJob arrival, Optional<JobError> failure, Instant now) {
        journal.decisions().add(noteOf(arrival.job().submission()));
        for (JobState job : arrival.all()) {
            failEarlyReaders(job, now);
            failure.ifPresentOrElse(
                    error -> lifecycle.finish(job, JobStatus.FAILED, error, now), () -> lifecycle.enter(job, now));
        }
        arrival.all().forEach(job -> cancels.applyEarlyCancel(job.id(), now));
    }

    private static Decisions.Note noteOf(Submission job) {
        JobId original = job.rerunOf();
        return Decisions.Note.of(
                job.jobId(),
                original == null ? "was submitted" : "was submitted as a rerun of " + original,
                job.submittedBy());
    }

    private Optional<JobError> takenStepId(NewJob arrival) {
        return arrival.steps().stream()
                .filter(step -> journal.outline(step.id()).isPresent())
                .findFirst()
                .map(step -> new JobError(
                        ErrorCode.CONFLICT,
                        "A step needs the id " + Texts.quote(step.id())
                                + ", which belongs to another job. Use a new requestId."));
    }

    private Optional<JobError> wrongInput(NewJob arrival) {
        return arrival.all().stream()
                .flatMap(job -> job.inputFrom().flatMap(journal::outline).stream())
                .flatMap(source -> InputFrom.refusalOf(source.id(), source.type()).stream())
                .findFirst();
    }

    /** Fails the waiting jobs whose {@code inputFrom} names this job, if it turns out not to be an ingest. */
    private void failEarlyReaders(JobState source, Instant now) {
        for (JobId follower : board.precedence().followers(source)) {
            board.active(follower)
                    .filter(reader -> reader.status() == JobStatus.PENDING
                            && reader.inputFrom().equals(Optional.of(source.id())))
                    .ifPresent(reader -> InputFrom.refusalOf(
                                    source.id(), source.submission().type())
                            .ifPresent(error -> lifecycle.finish(reader, JobStatus.FAILED, error, now)));
        }
    }

    private Optional<JobError> cycle(NewJob arrival, ErrorCode code) {
        return board.precedence()
                .cycleAmong(arrival.all(), board::active)
                .map(link -> new JobError(
                        code,
                        Texts.quote(link.waiter()) + " would wait for " + Texts.quote(link.awaited())
                                + ", which waits for it in turn,"
                                + " through 'after' or a shared 'name'. Remove one link of the cycle."));
    }
}
