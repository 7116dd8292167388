package dev.bobbin.ledger.index;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job in memory: what searches need, and its whole state, compressed once it has finished. */
final class Remembered {
    private static final Interner<String> STRINGS = Interners.newWeakInterner();
    private static final Interner<Map<String, String>> LABELS = Interners.newWeakInterner();

    /** Making one costs more than packing a job. */
    private static final ZstdCompressCtx PACKER = new ZstdCompressCtx().setLevel(1);

    final JobId id;
    final long sequence;
    final JobStatus status;
    final @Nullable String type;
    final @Nullable String name;
    final Map<String, String> labels;
    final long submitMillis;
    final long finishMillis;

    /** Set on a rejection only. */
    final @Nullable String rejectedRequestId;

    final @Nullable JobId rerunOf;

    /** The dependencies of a job that failed as DEPENDENCY_FAILED. */
    final List<JobId> failedAfter;

    final @Nullable JobState active;
    private final byte[] packed;

    Remembered(JobState job, byte[] json) {
        JobRequest request = job.submission().request();
        Instant finishTime = job.finishTime();
        id = job.id();
        sequence = job.sequence();
        status = job.status();
        type = intern(job.submission().type());
        name = request == null ? null : intern(request.name());
        labels = request == null ? Map.of() : LABELS.intern(Map.copyOf(request.labels()));
        submitMillis = job.submission().time().toEpochMilli();
        finishMillis = finishTime == null ? 0 : finishTime.toEpochMilli();
        rejectedRequestId = status == JobStatus.REJECTED ? job.submission().requestId() : null;
        rerunOf = job.submission().rerunOf();
        failedAfter = job.failedAs(ErrorCode.DEPENDENCY_FAILED) ? job.dependencies() : List.of();
        active = status.isFinal() ? null : job;
        packed = status.isFinal() ? pack(json) : new byte[0];
    }

    JobState state() {
        return active != null
                ? active
                : Json.read(Zstd.decompress(packed, (int) Zstd.getFrameContentSize(packed)), JobState.class);
    }

    private static synchronized byte[] pack(byte[] json) {
        return PACKER.compress(json);
    }

    private static @Nullable String intern(@Nullable String text) {
        return text == null ? null : STRINGS.intern(text);
    }
}
