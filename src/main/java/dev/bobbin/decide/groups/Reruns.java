package dev.bobbin.decide.groups;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.Journal;
import dev.bobbin.decide.jobs.NewJob;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Occasion;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.request.Step;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.Group;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.StepState;
import dev.bobbin.model.state.Submission;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Works out the group of jobs that a rerun starts. */
public final class Reruns {
    private static final int ID_PREFIX_LENGTH = 70;

    private final Board board;
    private final Journal journal;
    private final Tries tries;
    private final StepJobs stepJobs;
    private final Limits limits;

    public Reruns(Board board, Limits limits) {
        this.board = board;
        this.journal = board.journal();
        this.tries = new Tries(journal);
        this.stepJobs = new StepJobs(board);
        this.limits = limits;
    }

    /** The rerun of the target comes first. Nothing is put on the board. */
    public List<NewJob> plan(Command command, Action.Rerun rerun, Instant now) {
        JobOutline target = rerunnable(rerun);
        Optional<JobOutline> pipeline = rerun.downstream() ? pipelineFailedBy(target) : Optional.empty();
        List<JobOutline> originals = new ArrayList<>(List.of(pipeline.orElse(target)));
        Map<JobId, JobId> newIds = new HashMap<>(Map.of(target.id(), command.newJobId()));
        if (rerun.downstream()) {
            originals.addAll(pipeline.map(whole ->
                            Downstream.of(whole, journal, journal::failedAfter).failed())
                    .orElseGet(() -> downstreamOf(target)));
            originals.forEach(original -> assignIds(original, command, newIds));
        }
        Group group = new Group(String.valueOf(board.nextSequence()), rerun);
        StepJobs.Asked asked = new StepJobs.Asked(command.newJobId(), command.requestId(), group);
        Backlog backlog = board.occupancy().backlogOf(command.tenant());
        List<NewJob> reruns = new ArrayList<>();
        for (JobOutline outline : originals) {
            JobState original = journal.find(outline.id()).orElseThrow();
            Occasion occasion = original.submission().occasion();
            Submission again = Submission.of(
                            requireNonNull(newIds.get(original.id())),
                            board.takeSequence(),
                            now,
                            original.id().equals(target.id()) ? command.requestId() : null,
                            original.request(),
                            command.raw().traceHeaders())
                    .sentBy(command.sender())
                    .on(occasion == null ? null : occasion.ofARerun())
                    .asRerun(
                            original.id(),
                            StepJobs.substitutes(original.request(), named -> standIn(original, named, newIds)),
                            group);
            NewJob job = original.hasType(RequestTypes.PIPELINE)
                    ? pipeline(again, original, rerun, asked, newIds)
                    : NewJob.of(again);
            // Checked after each job, because all the jobs of a large rerun might not fit in the heap.
            backlog = backlog.plus(job.all().size(), job.heapBytes());
            if (limits.refusalOf(backlog, 0).isPresent()) {
                throw new JobException(
                        ErrorCode.TOO_MANY_JOBS,
                        "The " + originals.size() + " jobs of this rerun do not fit the tenant's share of"
                                + " bobbin.max-waiting-size. Rerun them in parts without 'downstream', or raise that setting.");
            }
            reruns.add(job);
        }
        return reruns;
    }

    /** A pipeline that failed only because of this step is downstream of it, and its rerun brings the other steps along. */
    private Optional<JobOutline> pipelineFailedBy(JobOutline step) {
        return journal.find(step.id())
                .filter(job -> job.status() != JobStatus.SUCCEEDED)
                .flatMap(job -> job.submission().pipeline())
                .flatMap(journal::find)
                .filter(pipeline -> pipeline.status().isFinal()
                        && journal.rerunsOf(JobOutline.of(pipeline)).isEmpty()
                        && StepState.allOf(pipeline).stream()
                                .allMatch(other -> journal.outline(other.jobId())
                                        .map(tries::latestOf)
                                        .filter(latest -> other.jobId().equals(step.id())
                                                ? latest.sequence() == step.sequence()
                                                : latest.status() == JobStatus.SUCCEEDED
                                                        || latest.errorCode() == ErrorCode.DEPENDENCY_FAILED)
                                        .isPresent()))
                .map(JobOutline::of);
    }

    private List<JobOutline> downstreamOf(JobOutline target) {
        Downstream downstream = Downstream.of(target, journal, journal::failedAfter);
        if (downstream.failed().isEmpty() && downstream.redone().isPresent()) {
            JobOutline redone = downstream.redone().get();
            throw new JobException(
                    ErrorCode.CONFLICT,
                    "The jobs that failed because of " + Texts.quote(target.id()) + " have been rerun already, one as "
                            + Texts.quote(redone.id()) + " (" + redone.status()
                            + "). To run this job alone again, leave out 'downstream'.");
        }
        return downstream.failed();
    }

    private void assignIds(JobOutline original, Command command, Map<JobId, JobId> newIds) {
        List<StepState> steps = RequestTypes.PIPELINE.equals(original.type())
                ? StepState.allOf(journal.find(original.id()).orElseThrow())
                : List.of();
        int stepRoom =
                steps.stream().mapToInt(step -> 1 + step.id().length()).max().orElse(0);
        JobId id =
                newIds.getOrDefault(original.id(), downstreamId(original.id(), ID_PREFIX_LENGTH - stepRoom, command));
        tries.redoneWith(original).forEach(run -> newIds.put(run.id(), id));
        for (StepState step : steps) {
            journal.outline(step.jobId())
                    .filter(job -> tries.latestOf(job).status() != JobStatus.SUCCEEDED)
                    .ifPresent(job -> tries.redoneWith(job)
                            .forEach(run -> newIds.putIfAbsent(run.id(), Step.jobId(id, step.id()))));
        }
    }

    /** A pipeline that succeeded runs whole. Any other keeps the steps that have succeeded, in it or in a rerun since. */
    private NewJob pipeline(
            Submission again, JobState original, Action.Rerun rerun, StepJobs.Asked asked, Map<JobId, JobId> newIds) {
        Map<String, JobState> earlier = new HashMap<>();
        List<StepJobs.Part> parts = new ArrayList<>();
        for (StepState step : StepState.allOf(original)) {
            JobState job = journal.find(step.jobId())
                    .orElseThrow(() -> conflict(
                            step.jobId(),
                            " ended more than bobbin.retention ago. Send the pipeline again, or run its template."));
            JobOutline latest = tries.latestOf(JobOutline.of(job));
            requireEnded(latest, rerun.force());
            earlier.put(step.id(), job);
            parts.add(new StepJobs.Part(
                    new Step(step.id(), step.after(), job.request()),
                    latest.id(),
                    original.status() != JobStatus.SUCCEEDED && latest.status() == JobStatus.SUCCEEDED,
                    step.jobId().equals(rerun.target()) ? asked : null));
        }
        return stepJobs.create(
                again, parts, (step, named) -> standIn(requireNonNull(earlier.get(step.id())), named, newIds));
    }

    private JobId standIn(JobState original, JobId named, Map<JobId, JobId> newIds) {
        JobId awaited = original.resolve(named);
        return requireNonNullElseGet(newIds.get(awaited), () -> tries.latestOf(awaited));
    }

    private JobOutline rerunnable(Action.Rerun rerun) {
        JobOutline target = journal.outline(rerun.target())
                .orElseThrow(() ->
                        new JobException(JobError.jobNotFound(rerun.target().value())));
        if (target.status() == JobStatus.REJECTED) {
            throw conflict(
                    target.id(),
                    journal.find(target.id())
                                    .flatMap(job -> job.submission().run())
                                    .isPresent()
                            ? " is a rejection. Correct its template, then back-fill its time with rerun set to failed."
                            : " is a rejection. Correct the request and send it again.");
        }
        boolean isPipeline = RequestTypes.PIPELINE.equals(target.type());
        if (!RequestTypes.runsWork(target.type()) && !isPipeline) {
            throw conflict(
                    target.id(),
                    RequestTypes.BACKFILL.equals(target.type())
                            ? " is a back-fill. To run its failed times again, send another with rerun set to failed."
                            : " ran no work. Send its request again.");
        }
        requireEnded(target, rerun.force());
        // Rerunning an old run could overwrite what a later run of the corrected template has written.
        JobOutline done = tries.redoneAs(target).orElse(null);
        if (done != null
                && !(rerun.force() && done.status().isFinal())
                && journal.find(target.id())
                        .map(job -> job.submission().occasion())
                        .isPresent()) {
            throw conflict(
                    target.id(),
                    " has been rerun already, as " + Texts.quote(done.id()) + " (" + done.status()
                            + "). To do the work once more, rerun that one"
                            + (done.status().isFinal() ? "." : " when it has ended."));
        }
        return target;
    }

    private static void requireEnded(JobOutline job, boolean force) {
        if (!job.status().isFinal()) {
            throw conflict(job.id(), " is still " + job.status() + ". Wait for it to end, or cancel it.");
        }
        if (job.errorCode() == ErrorCode.OUTCOME_UNKNOWN && !force) {
            throw conflict(job.id(), " may have run to its end. Check its output, then rerun it with 'force'.");
        }
    }

    private static JobException conflict(JobId job, String text) {
        return new JobException(ErrorCode.CONFLICT, Texts.quote(job) + text);
    }

    /** The original's id with a suffix, so that people can still tell the jobs apart. */
    private static JobId downstreamId(JobId original, int maxStem, Command command) {
        String hash =
                JobId.generated("r", command.origin().seed() + "/" + original).value();
        return new JobId(original.stem(maxStem) + ".r" + hash.substring(hash.length() - 8)).within(original.tenant());
    }
}
