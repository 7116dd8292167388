package dev.bobbin.rest;

import dev.bobbin.model.JobError;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.StepState;

/** A job's attempts as text, with the failed task's exception. */
final class JobLog {
    private JobLog() {}

    static String of(JobState job) {
        StringBuilder text = new StringBuilder();
        for (Attempt attempt : job.attempts()) {
            Launch launch = attempt.launch();
            text.append(attempt.startTime())
                    .append(" attempt ")
                    .append(attempt.number())
                    .append(" started");
            text.append(launch == null || launch.applicationId() == null ? "" : " as " + launch.applicationId())
                    .append('\n');
            Failure failure = attempt.failure();
            if (failure != null && attempt.finishTime() != null) {
                text.append(attempt.finishTime())
                        .append(" attempt ")
                        .append(attempt.number())
                        .append(" ended: ");
                text.append(failure.error().message()).append('\n');
                text.append(failure.log().isBlank() ? "" : failure.log().stripTrailing() + "\n");
            }
        }
        for (StepState step : StepState.allOf(job)) {
            text.append("step " + step.id() + " is " + step.status() + ", and has its own logs as job " + step.jobId()
                    + "\n");
        }
        String output = job.outcome().log();
        text.append(output.isBlank() ? "" : "The end of the driver's output:\n" + output.stripTrailing() + "\n");
        job.outcome()
                .warnings()
                .forEach(warning -> text.append("warning: ").append(warning).append('\n'));
        if (job.status().isFinal()) {
            JobError error = job.error();
            text.append(job.finishTime()).append(' ').append(job.status());
            text.append(error == null ? "" : " " + error.code() + ": " + error.message())
                    .append('\n');
        }
        return text.toString();
    }
}
