package dev.bobbin.decide.schedules;

import static java.util.Objects.requireNonNull;

import dev.bobbin.decide.groups.Templates;
import dev.bobbin.decide.jobs.Board;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.TemplateChange;
import dev.bobbin.model.result.TemplateView;
import dev.bobbin.model.schedule.RunHistory;
import dev.bobbin.model.schedule.Schedule;
import dev.bobbin.model.schedule.ScheduleState;
import dev.bobbin.model.schedule.Skip;
import dev.bobbin.model.schedule.Template;
import dev.bobbin.model.state.Decisions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies, pauses, resumes and deletes templates. An edit or a resume looks only forwards. */
public final class TemplateEdits {
    private final Board board;
    private final Templates templates;
    private final Schedules schedules;

    public TemplateEdits(Board board, Templates templates, Schedules schedules) {
        this.board = board;
        this.templates = templates;
        this.schedules = schedules;
    }

    public TemplateView carryOut(TemplateChange change, @Nullable String sender, Instant now) {
        JobId id = change.template();
        if (change instanceof TemplateChange.Put put) {
            requireVersion(put);
            templates.requireRoomFor(put.draft());
            if (put.dryRun()) {
                Template would = successor(put.draft(), sender, now);
                return viewOf(would, now)
                        .answering(!templates.find(id).equals(Optional.of(would)), put.filled(), put.warnings());
            }
        }
        // A time that came due just before the change still gets its run.
        schedules.ring(id, now);
        boolean changed;
        if (change instanceof TemplateChange.Put put) {
            changed = put(put.draft(), sender, now);
            changed = (put.pause() && pause(id, null, sender, now)) || changed;
        } else if (change instanceof TemplateChange.Pause pause) {
            changed = pause(id, pause.reason(), sender, now);
        } else if (change instanceof TemplateChange.Resume) {
            changed = resume(id, sender, now);
        } else {
            TemplateView last = TemplateView.of(templates.named(id), Optional.empty(), RunHistory.EMPTY, now, now, 0);
            templates.delete(id);
            schedules.setAlarm(id, now);
            note(id, "was deleted", sender);
            return last.answering(true, null, warningOfActiveRuns(id));
        }
        schedules.setAlarm(id, now);
        List<String> warnings = new ArrayList<>(change instanceof TemplateChange.Put put ? put.warnings() : List.of());
        if (changed && !(change instanceof TemplateChange.Resume)) {
            warnings.addAll(warningOfActiveRuns(id));
        }
        return viewOf(templates.named(id), now).answering(changed, null, warnings);
    }

    /** A request that would change nothing passes, so that it can be sent again after a lost answer. */
    private void requireVersion(TemplateChange.Put put) {
        Integer expected = put.ifVersion();
        Template current = templates.find(put.template()).orElse(null);
        if (expected == null || expected == (current == null ? 0 : current.version())) {
            return;
        }
        String subject = "Nothing was changed: the template "
                + Texts.quote(put.template().name());
        if (current == null) {
            throw new JobException(
                    ErrorCode.CONFLICT,
                    subject + " does not exist, or has been deleted. To create it, set 'ifVersion' to 0.");
        }
        boolean wouldPause = put.pause()
                && templates.stateOf(current.id()).map(ScheduleState::pause).isEmpty();
        if (wouldPause || !put.draft().meansTheSameAs(current)) {
            throw new JobException(
                    ErrorCode.CONFLICT,
                    subject + (expected == 0 ? " exists already" : " is not at version " + expected) + ". Version "
                            + current.version() + " was applied"
                            + (current.changedBy() == null ? "" : " by " + current.changedBy())
                            + " at " + current.changeTime() + ". To replace that, set 'ifVersion' to "
                            + current.version()
                            + (expected == 0 ? ", or else choose another name." : "."));
        }
    }

    private List<String> warningOfActiveRuns(JobId id) {
        int active = board.runsOf(id).size();
        return active == 0
                ? List.of()
                : List.of((active == 1 ? "One of its runs is" : active + " of its runs are")
                        + " still active, and this changes nothing for them. `bobbin cancel --template " + id
                        + "` cancels them.");
    }

    private Template successor(Template draft, @Nullable String sender, Instant now) {
        Optional<Template> current = templates.find(draft.id());
        return current.filter(draft::meansTheSameAs)
                .orElseGet(() -> draft.asVersion(current.map(Template::version).orElse(0) + 1, sender, now));
    }

    private boolean put(Template draft, @Nullable String sender, Instant now) {
        JobId id = draft.id();
        Optional<Template> before = templates.find(id);
        Template template = successor(draft, sender, now);
        if (before.equals(Optional.of(template))) {
            return false;
        }
        Schedule schedule = template.schedule();
        // With the same times, whatever is still owed runs under the new version.
        if (schedule == null
                || !schedule.hasTheTimesOf(before.map(Template::schedule).orElse(null))) {
            before.ifPresent(old -> skipAllDue(old, now));
            templates.put(
                    id,
                    schedule == null
                            ? null
                            : templates
                                    .stateOf(id)
                                    .orElse(ScheduleState.from(now))
                                    .decided(now));
        }
        templates.put(template);
        note(id, "was applied as version " + template.version(), sender);
        return true;
    }

    private boolean pause(JobId id, @Nullable String reason, @Nullable String sender, Instant now) {
        ScheduleState state = stateOf(id, "pause");
        if (state.pause() != null) {
            return false;
        }
        templates.put(id, state.paused(new ScheduleState.Pause(now, sender, reason, false)));
        note(id, "was paused", sender);
        return true;
    }

    private boolean resume(JobId id, @Nullable String sender, Instant now) {
        if (stateOf(id, "resume").pause() == null) {
            return false;
        }
        skipAllDue(templates.named(id), now);
        templates.put(id, ScheduleState.from(stateOf(id, "resume").decided(now).decidedUntil()));
        note(id, "was resumed", sender);
        return true;
    }

    private ScheduleState stateOf(JobId id, String toDo) {
        templates.named(id).requireSchedule(toDo);
        return templates.stateOf(id).orElseThrow();
    }

    private void skipAllDue(Template template, Instant now) {
        templates
                .stateOf(template.id())
                .flatMap(state -> Skip.ofAllDue(
                        requireNonNull(template.schedule()),
                        state,
                        now,
                        state.pause() == null ? Skip.Reason.EDITED : Skip.Reason.PAUSED))
                .ifPresent(skip -> schedules.record(template, skip));
    }

    private TemplateView viewOf(Template template, Instant now) {
        return TemplateView.of(
                template,
                templates.stateOf(template.id()),
                templates.historyOf(template.id()).latest(TemplateView.FEW_SKIPS),
                now,
                now,
                TemplateView.USUAL_COUNT);
    }

    private void note(JobId id, String deed, @Nullable String sender) {
        board.journal().decisions().add(Decisions.Note.of(null, "Template " + id + " " + deed, sender));
    }
}
