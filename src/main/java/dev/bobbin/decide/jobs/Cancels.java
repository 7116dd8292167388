package dev.bobbin.decide.jobs;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.state.EarlyCancel;
import dev.bobbin.model.state.JobState;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Cancels jobs, and remembers for a while the cancels that overtook their jobs on another partition. */
public final class Cancels {
    static final int MAX_EARLY = 1_000;

    private static final JobError CANCELLED =
            new JobError(ErrorCode.CANCELLED, "The job was cancelled. Rerun it to start it again.");

    private final Board board;
    private final Attempts attempts;
    private final Answers answers;
    private final Map<JobId, EarlyCancel> oldestFirst = new LinkedHashMap<>();

    public Cancels(Board board, Attempts attempts, Answers answers, Map<JobId, EarlyCancel> early) {
        this.board = board;
        this.attempts = attempts;
        this.answers = answers;
        early.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().time()))
                .forEach(entry -> oldestFirst.put(entry.getKey(), entry.getValue()));
    }

    void cancel(Command command, JobId target, Instant now) {
        Optional<JobState> job = board.find(target);
        if (job.isPresent()) {
            if (!job.get().status().isFinal()) {
                attempts.kill(job.get(), CANCELLED, now);
            }
            answers.repeated(command, board.find(target).orElseThrow());
        } else if (command.origin() instanceof Origin.Rest) {
            answers.refused(command, notFound(target));
        } else if (earlyCancelsOf(target.tenant()) >= MAX_EARLY) {
            answers.rejected(command, notFound(target), now);
        } else if (!oldestFirst.containsKey(target)) {
            EarlyCancel early = new EarlyCancel(command, now);
            oldestFirst.put(target, early);
            board.decisions().earlyCancels().put(target, Optional.of(early));
        }
    }

    void applyEarlyCancel(JobId arrived, Instant now) {
        if (oldestFirst.containsKey(arrived)) {
            drop(arrived);
            board.active(arrived).ifPresent(job -> attempts.kill(job, CANCELLED, now));
        }
    }

    public void rejectOverdue(Instant now) {
        while (!oldestFirst.isEmpty()) {
            Map.Entry<JobId, EarlyCancel> oldest =
                    oldestFirst.entrySet().iterator().next();
            if (board.giveUpTime(oldest.getValue().time()).isAfter(now)) {
                return;
            }
            answers.rejected(oldest.getValue().command(), notFound(oldest.getKey()), now);
            drop(oldest.getKey());
        }
    }

    private long earlyCancelsOf(String tenant) {
        return oldestFirst.keySet().stream()
                .filter(id -> id.tenant().equals(tenant))
                .count();
    }

    private void drop(JobId target) {
        oldestFirst.remove(target);
        board.decisions().earlyCancels().put(target, Optional.empty());
    }

    private static JobError notFound(JobId target) {
        return JobError.jobNotFound(target.value());
    }
}
