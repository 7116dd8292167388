package dev.bobbin.decide;

import dev.bobbin.decide.groups.Backfills;
import dev.bobbin.decide.groups.Reruns;
import dev.bobbin.decide.groups.StepJobs;
import dev.bobbin.decide.groups.TemplateRuns;
import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.NewJob;
import dev.bobbin.decide.jobs.Starter;
import dev.bobbin.decide.schedules.TemplateEdits;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.state.Submission;
import java.time.Instant;
import java.util.List;

/** Hands each command that starts jobs, or that names a template, to the part that knows it. */
record CommandStarter(Board board, Reruns reruns, TemplateRuns runs, Backfills backfills, TemplateEdits edits)
        implements Starter {
    @Override
    public List<NewJob> jobsOf(Command command, Instant now) {
        Action action = command.action();
        if (action instanceof Action.Rerun rerun) {
            return reruns.plan(command, rerun, now);
        }
        if (action instanceof Action.Run run) {
            return List.of(runs.plan(command, run, now));
        }
        if (action instanceof Action.Backfill backfill) {
            return List.of(backfills.plan(command, backfill, now));
        }
        Action.Submit submit = (Action.Submit) action;
        Submission job = Submission.of(command, board.takeSequence(), now, submit.request());
        return List.of(new StepJobs(board).first(job.on(submit.occasion()), submit.steps()));
    }

    @Override
    public Object answerTo(Command command, Instant now) {
        Action action = command.action();
        if (action instanceof Action.Run run) {
            return runs.preview(command, run, now);
        }
        if (action instanceof Action.Backfill backfill) {
            return backfills.preview(backfill.order(), now);
        }
        return edits.carryOut(((Action.Edit) action).change(), command.sender(), now);
    }
}
