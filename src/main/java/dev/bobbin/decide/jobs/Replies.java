package dev.bobbin.decide.jobs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.AwaitedReplies;
import dev.bobbin.model.state.AwaitedReplies.Recipient;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.RecordKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sends a job's result to each sender who named a reply topic: at once if the job has ended, or else when it does. */
public final class Replies {
    public static final int MAX_OF_A_JOB = 20;
    /** Recipients besides each job's first. No back-pressure bounds them, since a repeat adds no job. */
    public static final int MAX_REPEATS_OF_A_TENANT = 500;

    private final Journal journal;
    private final Map<JobId, List<Recipient>> awaited = new HashMap<>();
    private final Multiset<String> repeats = HashMultiset.create();

    Replies(Journal journal, Map<String, AwaitedReplies> stored) {
        this.journal = journal;
        stored.forEach((job, replies) -> keep(new JobId(job), replies.recipients()));
    }

    /** Beyond a limit, a repeat takes the place of the job's oldest recipient, who has most likely stopped waiting. */
    void sendResult(Command command, JobState job) {
        recipientOf(command).ifPresent(recipient -> {
            if (job.status().isFinal()) {
                send(recipient, job);
                return;
            }
            boolean isFull = repeats.count(job.id().tenant()) >= MAX_REPEATS_OF_A_TENANT;
            List<Recipient> recipients = new ArrayList<>(take(job.id()));
            if (!recipients.remove(recipient)
                    && !recipients.isEmpty()
                    && (isFull || recipients.size() >= MAX_OF_A_JOB)) {
                recipients.remove(0);
            }
            recipients.add(recipient);
            keep(job.id(), List.copyOf(recipients));
            journal.decisions().put(RecordKind.REPLIES, job.id().value(), new AwaitedReplies(List.copyOf(recipients)));
        });
    }

    /** For a request that is not about one job. */
    void sendAnswer(Command command, Object body) {
        recipientOf(command)
                .ifPresent(recipient ->
                        journal.decisions().add(new Decisions.Reply(command.tenant(), recipient, null, body)));
    }

    void follow(JobState job) {
        if (job.status().isFinal() && awaited.containsKey(job.id())) {
            take(job.id()).forEach(recipient -> send(recipient, job));
            journal.decisions().put(RecordKind.REPLIES, job.id().value(), null);
        }
    }

    private static Optional<Recipient> recipientOf(Command command) {
        return Optional.ofNullable(command.replyTo())
                .map(address -> new Recipient(address, command.raw().traceHeaders()));
    }

    private void send(Recipient recipient, JobState job) {
        journal.decisions()
                .add(new Decisions.Reply(
                        job.id().tenant(), recipient, job.id(), JobExecutionResult.of(job, List.of())));
    }

    private void keep(JobId job, List<Recipient> recipients) {
        awaited.put(job, recipients);
        repeats.add(job.tenant(), recipients.size() - 1);
    }

    private List<Recipient> take(JobId job) {
        List<Recipient> recipients = requireNonNullElse(awaited.remove(job), List.of());
        repeats.remove(job.tenant(), Math.max(0, recipients.size() - 1));
        return recipients;
    }
}
