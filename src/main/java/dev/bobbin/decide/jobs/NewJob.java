package dev.bobbin.decide.jobs;

import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Submission;
import java.util.List;
import java.util.stream.Stream;

/** A job that is not on the board yet, with the steps that it will run if it is a pipeline. */
public record NewJob(JobState job, List<JobState> steps) {
    public static NewJob of(Submission submission) {
        return new NewJob(JobState.pending(submission), List.of());
    }

    /** The steps come first, so that a pipeline that fails at once finds them. */
    public List<JobState> all() {
        return steps.isEmpty()
                ? List.of(job)
                : Stream.concat(steps.stream(), Stream.of(job)).toList();
    }

    public long heapBytes() {
        return all().stream().mapToLong(one -> one.request().heapBytes()).sum();
    }
}
