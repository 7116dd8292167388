package dev.bobbin.ledger.index;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.bobbin.ledger.records.RecordSource;
import dev.bobbin.ledger.records.StoredRecord;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Archive;
import dev.bobbin.model.state.Group;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.JobSummary;
import dev.bobbin.model.state.Occupancy;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Every remembered job: the active ones whole, and where in the ledger the others are. One thread writes; any may read. */
public final class JobIndex implements Archive {
    private static final int MAX_PAGE_BYTES = 4 << 20;

    /** The cursor is there if more jobs match. */
    public record Page(List<JobState> jobs, OptionalLong nextCursor) {}

    private final RecordSource ledger;
    private final Map<String, IndexEntry> byId = new ConcurrentHashMap<>();
    private final BySequence bySequence = new BySequence();
    // The ledger's order, which is that of their ends. An entry that has been forgotten leaves once it is first.
    private final Deque<IndexEntry> finished = new ArrayDeque<>();
    private final Map<List<String>, IndexEntry> rejections = new ConcurrentHashMap<>();
    private final Map<String, Set<IndexEntry>> rejectedByTenant = new HashMap<>();
    private final SetMultimap<JobId, String> failedAfter = LinkedHashMultimap.create();
    private final SetMultimap<JobId, String> reruns = LinkedHashMultimap.create();
    private final SetMultimap<String, String> groups = LinkedHashMultimap.create();
    private final NavigableMap<Long, JobState> active = new TreeMap<>();
    private final Map<String, Long> heapBytes = new ConcurrentHashMap<>();
    private final Occupancy occupancy = new Occupancy();

    public JobIndex(RecordSource ledger) {
        this.ledger = ledger;
    }

    public synchronized void putActive(JobState job, JobSummary summary) {
        put(new IndexEntry(summary, job, -1, 0));
    }

    public synchronized void putFinished(JobSummary job, long offset, int storedBytes) {
        put(new IndexEntry(job, null, offset, storedBytes));
    }

    private void put(IndexEntry job) {
        IndexEntry before = byId.put(job.id, job);
        bySequence.put(job);
        if (before != null) {
            unindex(before);
        }
        heapBytes.merge(job.tenant(), job.heapBytes(), Long::sum);
        if (job.active != null) {
            active.put(job.sequence, job.active);
            occupancy.add(job.active);
        } else if (job.status == JobStatus.REJECTED) {
            rejectedByTenant
                    .computeIfAbsent(job.tenant(), tenant -> new LinkedHashSet<>())
                    .add(job);
        } else {
            finished.add(job);
        }
        job.links.failedAfter().forEach(dependency -> failedAfter.put(dependency, job.id));
        Optional.ofNullable(job.links.rerunOf()).ifPresent(original -> reruns.put(original, job.id));
        Optional.ofNullable(job.links.groupKey()).ifPresent(key -> groups.put(key, job.id));
        Optional.ofNullable(job.links.rejectedRequestId())
                .ifPresent(id -> rejections.put(List.of(job.tenant(), id), job));
    }

    public synchronized void forget(String id) {
        IndexEntry job = byId.remove(id);
        if (job != null) {
            unindex(job);
        }
        while (!finished.isEmpty() && !isCurrent(finished.getFirst())) {
            finished.removeFirst();
        }
    }

    private void unindex(IndexEntry job) {
        bySequence.remove(job);
        heapBytes.merge(job.tenant(), -job.heapBytes(), Long::sum);
        if (job.active != null) {
            active.remove(job.sequence);
            occupancy.remove(job.active);
        }
        Optional.ofNullable(rejectedByTenant.get(job.tenant())).ifPresent(rejected -> rejected.remove(job));
        job.links.failedAfter().forEach(dependency -> failedAfter.remove(dependency, job.id));
        reruns.remove(job.links.rerunOf(), job.id);
        groups.remove(job.links.groupKey(), job.id);
        Optional.ofNullable(job.links.rejectedRequestId())
                .ifPresent(id -> rejections.remove(List.of(job.tenant(), id), job));
    }

    private boolean isCurrent(IndexEntry job) {
        return job.equals(byId.get(job.id));
    }

    @Override
    public Optional<JobOutline> outline(JobId id) {
        return Optional.ofNullable(byId.get(id.value())).map(IndexEntry::outline);
    }

    @Override
    public Optional<JobState> find(JobId id) {
        return Optional.ofNullable(byId.get(id.value())).flatMap(this::stateOf);
    }

    /** Empty only on a replica that has yet to read that the job is forgotten. */
    private Optional<JobState> stateOf(IndexEntry job) {
        return job.active == null ? ledger.at(job.offset).map(StoredRecord::asJob) : Optional.of(job.active);
    }

    /** The latest rejection of a request that had this id. */
    public Optional<JobState> rejectionOf(String tenant, String requestId) {
        return Optional.ofNullable(rejections.get(List.of(tenant, requestId))).flatMap(this::stateOf);
    }

    /** Newest first, starting below a sequence number. A page of very large jobs has fewer than {@code limit}. */
    public Page list(JobFilter filter, long belowSequence, int limit) {
        List<IndexEntry> chosen = new ArrayList<>();
        long[] bytes = {0};
        boolean[] hasMore = {false};
        bySequence.visitBelow(belowSequence, job -> {
            if (filter.mayMatch(job)) {
                hasMore[0] = chosen.size() == limit || bytes[0] > MAX_PAGE_BYTES;
                if (!hasMore[0]) {
                    chosen.add(job);
                    bytes[0] += job.storedBytes;
                }
            }
            return !hasMore[0];
        });
        // In the ledger's order, in which one fetch brings many of them.
        List<JobState> jobs = chosen.stream()
                .sorted(Comparator.comparingLong(job -> job.offset))
                .flatMap(job -> stateOf(job).stream())
                .filter(filter::confirms)
                .sorted(Comparator.comparingLong(JobState::sequence).reversed())
                .toList();
        return new Page(
                jobs, hasMore[0] ? OptionalLong.of(chosen.get(chosen.size() - 1).sequence) : OptionalLong.empty());
    }

    /** By status. It reads no record, so the filter may hold nothing that {@link JobFilter#confirms} has to check. */
    public Map<JobStatus, Integer> count(JobFilter filter) {
        Map<JobStatus, Integer> counts = new EnumMap<>(JobStatus.class);
        Stream.of(JobStatus.values()).forEach(status -> counts.put(status, 0));
        bySequence.visitBelow(Long.MAX_VALUE, job -> {
            if (filter.mayMatch(job)) {
                counts.merge(job.status, 1, Integer::sum);
            }
            return true;
        });
        return counts;
    }

    public Optional<JobOutline> outline(long sequence) {
        return bySequence.get(sequence).map(IndexEntry::outline);
    }

    /** In their order of arrival. It reads no record. */
    public List<JobOutline> outlinesOf(String type) {
        List<JobOutline> newestFirst = new ArrayList<>();
        bySequence.visitBelow(Long.MAX_VALUE, job -> !type.equals(job.type) || newestFirst.add(job.outline()));
        return Lists.reverse(newestFirst);
    }

    /** In their order of arrival. */
    public synchronized List<JobState> active() {
        return List.copyOf(active.values());
    }

    public Optional<JobState> active(long sequence) {
        return bySequence.get(sequence).map(job -> job.active);
    }

    public Occupancy occupancy() {
        return occupancy;
    }

    /** In their order of arrival. */
    public synchronized List<JobOutline> membersOf(Group group) {
        return groups.get(group.key()).stream()
                .map(id -> requireNonNull(byId.get(id)).outline())
                .sorted(Comparator.comparingLong(JobOutline::sequence))
                .toList();
    }

    @Override
    public synchronized List<JobId> rerunIdsOf(JobId id) {
        return reruns.get(id).stream().map(JobId::new).toList();
    }

    @Override
    public synchronized List<JobId> failedAfter(JobId id) {
        return failedAfter.get(id).stream().map(JobId::new).toList();
    }

    @Override
    public synchronized List<JobId> finishedBefore(Instant time, int limit) {
        List<JobId> ids = new ArrayList<>();
        Stream.concat(Stream.of(finished), rejectedByTenant.values().stream())
                .forEach(oldestFirst -> oldestFirst.stream()
                        .takeWhile(job -> job.finishMillis < time.toEpochMilli())
                        .filter(this::isCurrent)
                        .limit(limit - ids.size())
                        .forEach(job -> ids.add(new JobId(job.id))));
        return ids;
    }

    @Override
    public synchronized List<JobId> rejectionsBeyond(int kept, int limit) {
        return rejectedByTenant.values().stream()
                .flatMap(rejected -> rejected.stream().limit(Math.max(0, rejected.size() - kept)))
                .limit(limit)
                .map(job -> new JobId(job.id))
                .toList();
    }

    @Override
    public long rememberedBytes(String tenant) {
        return heapBytes.getOrDefault(tenant, 0L);
    }
}
