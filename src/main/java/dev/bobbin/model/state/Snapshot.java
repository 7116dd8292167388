package dev.bobbin.model.state;

import dev.bobbin.model.JobId;
import java.util.List;
import java.util.Map;

/** All that deciding resumes from after a takeover, besides the {@link Archive}. */
public record Snapshot(
        List<JobState> active, Map<JobId, EarlyCancel> earlyCancels, Map<String, ReadMark> marks, long nextSequence) {}
