package dev.bobbin.ledger.index;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bobbin.decide.Backlogs;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Archive;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Lineage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** Every remembered job. One thread writes and any may read; a listing holds no lock. */
public final class JobIndex implements Archive, Lineage {
    private final Map<JobId, Remembered> byId = new ConcurrentHashMap<>();
    private final NavigableMap<Long, Remembered> bySequence = new ConcurrentSkipListMap<>();
    private final Map<List<String>, Remembered> rejections = new ConcurrentHashMap<>();
    private final NavigableSet<Remembered> byFinishTime = new TreeSet<>(
            Comparator.<Remembered>comparingLong(job -> job.finishMillis).thenComparingLong(job -> job.sequence));
    private final SetMultimap<JobId, JobId> failedAfter = LinkedHashMultimap.create();
    private final SetMultimap<JobId, JobId> reruns = LinkedHashMultimap.create();
    private final SetMultimap<String, JobId> rejectedByTenant = LinkedHashMultimap.create();
    private final Map<JobId, JobState> active = new HashMap<>();
    private final Backlogs backlogs = new Backlogs();

    public synchronized void put(JobState state, byte[] json) {
        Remembered job = new Remembered(state, json);
        Remembered before = byId.put(job.id, job);
        bySequence.put(job.sequence, job);
        if (before != null) {
            unindex(before);
        }
        if (job.status.isFinal()) {
            byFinishTime.add(job);
            if (job.status == JobStatus.REJECTED) {
                rejectedByTenant.put(job.id.tenant(), job.id);
            }
            job.failedAfter.forEach(dependency -> failedAfter.put(dependency, job.id));
        } else {
            active.put(job.id, state);
            backlogs.add(state);
        }
        if (job.rerunOf != null) {
            reruns.put(job.rerunOf, job.id);
        }
        if (job.rejectedRequestId != null) {
            rejections.put(List.of(job.id.tenant(), job.rejectedRequestId), job);
        }
    }

    public synchronized void forget(JobId id) {
        Remembered job = byId.remove(id);
        if (job != null) {
            unindex(job);
        }
    }

    private void unindex(Remembered job) {
        bySequence.remove(job.sequence, job);
        if (job.active == null) {
            byFinishTime.remove(job);
            rejectedByTenant.remove(job.id.tenant(), job.id);
            job.failedAfter.forEach(dependency -> failedAfter.remove(dependency, job.id));
        } else {
            active.remove(job.id);
            backlogs.remove(job.active);
        }
        reruns.remove(job.rerunOf, job.id);
        if (job.rejectedRequestId != null) {
            rejections.remove(List.of(job.id.tenant(), job.rejectedRequestId), job);
        }
    }

    @Override
    public Optional<JobState> find(JobId id) {
        return Optional.ofNullable(byId.get(id)).map(Remembered::state);
    }

    @Override
    public synchronized List<JobId> rerunIdsOf(JobId id) {
        return List.copyOf(reruns.get(id));
    }

    /** The jobs that one request started after this rerun. They follow it directly, with its time and fingerprint. */
    public List<JobId> downstreamOf(JobState rerun) {
        return bySequence.tailMap(rerun.sequence(), false).values().stream()
                .takeWhile(job -> job.rerunOf != null
                        && !job.rerunOf.equals(rerun.submission().rerunOf())
                        && job.submitMillis == rerun.submission().time().toEpochMilli()
                        && job.state()
                                .request()
                                .fingerprint()
                                .equals(rerun.request().fingerprint()))
                .map(job -> job.id)
                .toList();
    }

    /** The latest rejection of a request that had this id. */
    public Optional<JobState> rejectionOf(String tenant, String requestId) {
        return Optional.ofNullable(rejections.get(List.of(tenant, requestId))).map(Remembered::state);
    }

    /** Newest first, starting below a sequence number. */
    public List<JobState> list(JobFilter filter, long belowSequence, int limit) {
        List<JobState> found = new ArrayList<>();
        for (Remembered job :
                bySequence.headMap(belowSequence, false).descendingMap().values()) {
            if (found.size() == limit) {
                break;
            }
            if (filter.matches(job)) {
                found.add(job.state());
            }
        }
        return found;
    }

    /** In their order of arrival. */
    public synchronized List<JobState> active() {
        return active.values().stream()
                .sorted(Comparator.comparingLong(JobState::sequence))
                .toList();
    }

    /** The finished jobs in the order of their ends, then the others. */
    public synchronized void forEach(Consumer<JobState> action) {
        byFinishTime.forEach(job -> action.accept(job.state()));
        active().forEach(action);
    }

    public Optional<JobState> active(long sequence) {
        return Optional.ofNullable(bySequence.get(sequence)).map(job -> job.active);
    }

    public Backlog backlog(String tenant) {
        return backlogs.of(tenant);
    }

    @Override
    public Optional<JobState> finished(JobId id) {
        return Optional.ofNullable(byId.get(id))
                .filter(job -> job.status.isFinal())
                .map(Remembered::state);
    }

    @Override
    public Optional<JobStatus> finalStatus(JobId id) {
        return Optional.ofNullable(byId.get(id)).map(job -> job.status).filter(JobStatus::isFinal);
    }

    @Override
    public synchronized List<JobId> failedAfter(JobId id) {
        return List.copyOf(failedAfter.get(id));
    }

    @Override
    public synchronized List<JobId> finishedBefore(Instant time, int limit) {
        List<JobId> ids = new ArrayList<>();
        for (Remembered job : byFinishTime) {
            if (ids.size() == limit || job.finishMillis >= time.toEpochMilli()) {
                break;
            }
            ids.add(job.id);
        }
        return ids;
    }

    @Override
    public synchronized List<JobId> rejectionsBeyond(int kept, int limit) {
        return rejectedByTenant.asMap().values().stream()
                .flatMap(ids -> ids.stream().limit(Math.max(0, ids.size() - kept)))
                .limit(limit)
                .toList();
    }
}
