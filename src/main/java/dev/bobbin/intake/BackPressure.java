package dev.bobbin.intake;

import dev.bobbin.admission.Glance;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.RecordKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Says how many of a tenant's requests may leave their topic. One thread uses it. */
final class BackPressure {
    /** So that a tenant's burst delays other tenants' commands, and REST's, only briefly. */
    private static final long MAX_UNDECIDED_BYTES = 8 << 20;
    /** How far behind a full backlog a cancel, or a job that the backlog waits for, is still found. */
    static final int REACH = 1_000;

    private static final int BYTES_OF_A_STEPS_LINKS = 500;

    private record Forwarded(long lastOffset, Backlog jobs, long bytes) {}

    private final String tenant;
    private final LedgerView view;
    private final Limits limits;
    private final Deque<Forwarded> undecided = new ArrayDeque<>();
    private String commandsTopicId = "";

    BackPressure(String tenant, LedgerView view, Limits limits) {
        this.tenant = tenant;
        this.view = view;
        this.limits = limits;
    }

    void forwarded(long lastOffset, List<Arrival> requests, long bytes) {
        Backlog jobs = Backlog.EMPTY;
        for (Arrival request : requests) {
            jobs = with(request, jobs);
        }
        undecided.add(new Forwarded(lastOffset, jobs, bytes));
    }

    /** A guess at the backlog once the request has been accepted. */
    private Backlog with(Arrival arrival, Backlog backlog) {
        long ownBytes = JobRequest.heapBytesFor(arrival.bytes());
        if (!arrival.mayGrow()) {
            return backlog.plus(1, ownBytes);
        }
        Glance glance = arrival.glance();
        return glance.templateIn(tenant)
                .flatMap(id -> view.find(RecordKind.TEMPLATE, id.value()))
                .map(template -> backlog.plus(1 + template.steps(), ownBytes + template.runBytes()))
                .orElseGet(() -> backlog.plus(
                        1 + glance.steps(),
                        2 * ownBytes + glance.steps() * JobRequest.heapBytesFor(BYTES_OF_A_STEPS_LINKS)));
    }

    /** How many of the first requests in the line may go now. They never overtake one another. */
    int room(Iterable<Arrival> line) {
        // In this order, a request is counted twice rather than never.
        dropDecided();
        Backlog backlog = view.backlogOf(tenant);
        long undecidedBytes = 0;
        for (Forwarded group : undecided) {
            backlog = backlog.plus(group.jobs.jobs(), group.jobs.bytes());
            undecidedBytes += group.bytes;
        }
        if (undecidedBytes > MAX_UNDECIDED_BYTES) {
            return 0;
        }
        int room = 0;
        for (Arrival arrival : line) {
            if (limits.isFull(backlog)) {
                break;
            }
            backlog = with(arrival, backlog);
            room++;
        }
        // What is undecided may be about to make room, or to wait for the same job.
        return room == 0 && undecided.isEmpty() ? reach(line, backlog) : room;
    }

    /** A full backlog may wait for a request that is still in the topic. All up to the last such one go through. */
    private int reach(Iterable<Arrival> line, Backlog full) {
        Backlog backlog = full;
        int passed = 0;
        int needed = 0;
        for (Arrival arrival : line) {
            Glance glance = arrival.glance();
            backlog = glance.makesRoom() ? backlog : with(arrival, backlog);
            if (++passed > REACH || !limits.mayStretchTo(backlog)) {
                break;
            }
            if (glance.makesRoom()
                    || glance.jobIdIn(tenant).filter(this::isMissed).isPresent()) {
                needed = passed;
            }
        }
        return needed;
    }

    private boolean isMissed(JobId id) {
        return view.jobs().occupancy().isAwaited(id) && view.jobs().outline(id).isEmpty();
    }

    private void dropDecided() {
        Checkpoint checkpoint = view.checkpoint();
        if (!commandsTopicId.isEmpty() && !checkpoint.commandsTopicId().equals(commandsTopicId)) {
            // The topic has been made again, and its offsets start anew.
            undecided.clear();
        }
        commandsTopicId = checkpoint.commandsTopicId();
        undecided.removeIf(group -> group.lastOffset < checkpoint.nextCommandOffset());
    }
}
