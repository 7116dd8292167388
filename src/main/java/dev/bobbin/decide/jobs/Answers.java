package dev.bobbin.decide.jobs;

import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.result.Verdict;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Submission;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells a request's sender what became of it. */
final class Answers {
    private final Board board;

    Answers(Board board) {
        this.board = board;
    }

    void accepted(Command command, JobId job) {
        reply(command, job);
        verdict(command, job, false, null);
    }

    /** For a request that is not about one job. The body is written as JSON. */
    void answered(Command command, Object body) {
        board.replies().sendAnswer(command, body);
        if (command.origin() instanceof Origin.Rest call) {
            board.journal()
                    .decisions()
                    .add(new Verdict(call.callId(), command.rejectionId(), false, null, JsonText.of(body)));
        }
    }

    /** Has the job's result sent to the command's reply topic, if it names one. */
    void reply(Command command, JobId job) {
        if (command.replyTo() != null) {
            board.journal().find(job).ifPresent(state -> board.replies().sendResult(command, state));
        }
    }

    /** The request changed nothing: its sender gets the job's current state. */
    void repeated(Command command, JobState job) {
        board.journal()
                .decisions()
                .add(new Decisions.Event(
                        job, board.occupancy().waitsOf(job), command.raw().traceHeaders(), false));
        board.replies().sendResult(command, job);
        verdict(command, job.id(), true, null);
    }

    /** A rejection is a job of its own, so that it has a result and leaves the {@code requestId} free. */
    void rejected(Command command, JobError error, Instant now) {
        JobId id = command.rejectionId();
        if (board.statusOf(id).isEmpty()) {
            Submission submission = new Submission(
                    id,
                    board.takeSequence(),
                    now,
                    command.requestId(),
                    command.type(),
                    null,
                    null,
                    Map.of(),
                    command.raw().traceHeaders(),
                    null,
                    command.action().naming(),
                    command.sender(),
                    null);
            board.put(JobState.pending(submission).finish(JobStatus.REJECTED, error, now));
            board.journal().decisions().add(new Decisions.DeadLetter(command, error));
        }
        reply(command, id);
        verdict(command, id, false, error);
    }

    /** Turns a REST caller away and records nothing. */
    void refused(Command command, JobError error) {
        verdict(command, command.rejectionId(), false, error);
    }

    private void verdict(Command command, JobId job, boolean repeat, @Nullable JobError error) {
        if (command.origin() instanceof Origin.Rest call) {
            board.journal().decisions().add(new Verdict(call.callId(), job, repeat, error, null));
        }
    }
}
