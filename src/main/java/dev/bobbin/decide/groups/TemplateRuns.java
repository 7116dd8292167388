package dev.bobbin.decide.groups;

import static java.util.Objects.requireNonNull;

import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.Entrance;
import dev.bobbin.decide.jobs.Filling;
import dev.bobbin.decide.jobs.Journal;
import dev.bobbin.decide.jobs.Lifecycle;
import dev.bobbin.decide.jobs.NewJob;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.request.Occasion;
import dev.bobbin.model.request.Step;
import dev.bobbin.model.request.TemplateRun;
import dev.bobbin.model.result.RunPreview;
import dev.bobbin.model.schedule.Moments;
import dev.bobbin.model.schedule.Template;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.StepState;
import dev.bobbin.model.state.Submission;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Makes jobs out of templates, for requests, schedules and back-fills. */
public final class TemplateRuns {
    private static final JsonText NO_PARAMS = JsonText.of(Map.of());

    private final Board board;
    private final Journal journal;
    private final Templates templates;
    private final Filling filling;
    private final Entrance entrance;
    private final Lifecycle lifecycle;
    private final StepJobs stepJobs;
    private final Tries tries;
    private final ToIntFunction<String> heldLetters;
    private final Limits limits;

    public TemplateRuns(
            Board board,
            Templates templates,
            Filling filling,
            Entrance entrance,
            Lifecycle lifecycle,
            ToIntFunction<String> heldLetters,
            Limits limits) {
        this.board = board;
        this.journal = board.journal();
        this.templates = templates;
        this.filling = filling;
        this.entrance = entrance;
        this.lifecycle = lifecycle;
        this.stepJobs = new StepJobs(board);
        this.tries = new Tries(journal);
        this.heldLetters = heldLetters;
        this.limits = limits;
    }

    public NewJob plan(Command command, Action.Run run, Instant now) {
        Template template = templates.named(run.template());
        Instant time = timeOf(run, template, now);
        Action.Submit filled = filling.run(template, run.params(), time, command.newJobId());
        TemplateRun made = new TemplateRun(
                template.id(),
                template.version(),
                TemplateRun.Trigger.REQUEST,
                template.takesTurns(),
                null,
                run.request().spec());
        return stepJobs.first(
                Submission.of(command, board.takeSequence(), now, filled.request())
                        .on(new Occasion(time, template.zone(), made, null)),
                filled.steps());
    }

    public RunPreview preview(Command command, Action.Run run, Instant now) {
        Template template = templates.named(run.template());
        Instant time = timeOf(run, template, now);
        return new RunPreview(
                template.id().name(),
                time,
                filling.run(template, run.params(), time, command.newJobId())
                        .request()
                        .asSent());
    }

    private static Instant timeOf(Action.Run run, Template template, Instant now) {
        return run.time() == null
                ? now.truncatedTo(ChronoUnit.SECONDS)
                : Moments.first("time", run.time(), template.zone());
    }

    /** Whether the tenant's backlog can take a run. Until it can, schedules and back-fills wait, and skip nothing. */
    public boolean hasRoom(String tenant) {
        Backlog backlog = board.occupancy().backlogOf(tenant).withLetters(heldLetters.applyAsInt(tenant));
        // The limit is zero for a tenant that is missing from this replica's settings.
        return limits.maxRunningOf(tenant) > 0
                && !limits.isFull(backlog)
                && limits.refusalOf(backlog, journal.rememberedBytes(tenant)).isEmpty();
    }

    /** Whether a run or a rerun for one of the schedule's times has not ended. */
    public boolean isRunning(Template template, Instant time) {
        return board.runsOf(template.id()).stream()
                .map(job -> requireNonNull(job.submission().occasion()))
                .anyMatch(occasion -> occasion.time().equals(time)
                        && requireNonNull(occasion.run()).trigger() != TemplateRun.Trigger.REQUEST);
    }

    /** Starts the run for one of a schedule's times. If its request is refused today, the run is a rejection. */
    public void start(Template template, Instant time, TemplateRun made, String sender, Instant now) {
        start(template, new Occasion(time, template.zone(), made, null), template.runId(time), sender, false, now);
    }

    /** As {@link #start}, under another id. If it {@code resumes}, it keeps the steps that succeeded and have not been edited. */
    void start(Template template, Occasion occasion, JobId id, String sender, boolean resumes, Instant now) {
        JobId firstId = template.runId(occasion.time());
        Optional<JobState> earlier = journal.outline(firstId)
                .map(tries::newestOf)
                .flatMap(job -> journal.find(job.id()))
                .filter(job -> job.submission().run().isPresent());
        long sequence = board.takeSequence();
        try {
            // Its placeholders name the first run, as those of any rerun do.
            Action.Submit filled = filling.run(template, NO_PARAMS, occasion.time(), firstId);
            Submission job = Submission.of(id, sequence, now, null, filled.request(), Map.of())
                    .sentBy(sender)
                    .on(occasion)
                    .asRerun(
                            earlier.map(JobState::id).orElse(null),
                            StepJobs.substitutes(filled.request(), tries::latestOf),
                            null);
            entrance.enter(
                    filled.steps().isEmpty()
                            ? NewJob.of(job)
                            : stepJobs.create(
                                    job,
                                    partsOf(filled.steps(), earlier, resumes),
                                    (step, named) -> tries.latestOf(named)),
                    now);
        } catch (JobException e) {
            Submission refused = new Submission(
                    id,
                    sequence,
                    now,
                    null,
                    template.requestType(),
                    null,
                    earlier.map(JobState::id).orElse(null),
                    Map.of(),
                    Map.of(),
                    null,
                    new Naming(template.id().name(), Map.of()),
                    sender,
                    occasion);
            lifecycle.finish(JobState.pending(refused), JobStatus.REJECTED, e.error(), now);
        }
    }

    private List<StepJobs.Part> partsOf(List<Step> steps, Optional<JobState> earlier, boolean resumes) {
        Map<String, JobId> before = new HashMap<>();
        // A rejection has no steps, so the run before it counts.
        Stream.iterate(earlier, Optional::isPresent, job -> job.flatMap(this::originalOf))
                .map(job -> StepState.allOf(job.orElseThrow()))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .ifPresent(found -> found.forEach(step -> before.put(step.id(), tries.latestOf(step.jobId()))));
        Set<String> kept = new HashSet<>();
        List<StepJobs.Part> parts = new ArrayList<>();
        for (Step step : steps) {
            Optional<JobState> last = Optional.ofNullable(before.get(step.id())).flatMap(journal::find);
            if (last.filter(job -> !job.status().isFinal()).isPresent()) {
                throw new JobException(
                        ErrorCode.CONFLICT,
                        "A rerun of one of its steps, " + Texts.quote(last.get().id())
                                + ", has not ended. Back-fill this time again once it has.");
            }
            if (resumes
                    && kept.containsAll(step.after())
                    && last.filter(job -> job.status() == JobStatus.SUCCEEDED
                                    && job.request().isWrittenAs(step.request()))
                            .isPresent()) {
                kept.add(step.id());
            }
            parts.add(new StepJobs.Part(
                    step,
                    last.filter(job -> job.hasType(step.request().type()))
                            .map(JobState::id)
                            .orElse(null),
                    kept.contains(step.id())));
        }
        return parts;
    }

    private Optional<JobState> originalOf(JobState rerun) {
        return Optional.ofNullable(rerun.submission().rerunOf())
                .flatMap(journal::find)
                .filter(original -> original.sequence() < rerun.sequence());
    }
}
