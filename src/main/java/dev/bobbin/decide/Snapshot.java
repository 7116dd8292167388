package dev.bobbin.decide;

import dev.bobbin.job.JobId;
import dev.bobbin.job.JobState;
import java.util.List;
import java.util.Map;

/** All that deciding resumes from after a takeover, besides the {@link Archive}. */
public record Snapshot(
        List<JobState> active, Map<JobId, EarlyCancel> earlyCancels, Map<String, ReadMark> marks, long nextSequence) {}
