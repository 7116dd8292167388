package dev.bobbin.decide;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.ReplyAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Teams sending requests, and intakes forwarding them at least once, with losses, repeats and offset resets. */
final class SimulatedTraffic {
    private static final int IDS = 10;

    private record Sent(String tenant, long timestamp, String requestId, Action action, String correlationId) {}

    /** The commands topic. */
    final List<Command> commands = new ArrayList<>();

    /** What each acknowledged request asked, by its correlation id. */
    final Map<String, Action> acknowledged = new LinkedHashMap<>();

    /** The correlation ids of the Kafka requests, each of which names a reply topic. */
    final Set<String> awaitingReplies = new HashSet<>();

    private final Random random;
    private final List<List<Sent>> partitions = List.of(new ArrayList<>(), new ArrayList<>());
    private final int[] committedOffsets = new int[2];

    SimulatedTraffic(Random random) {
        this.random = random;
    }

    void sendRequest(Instant now) {
        String tenant = random.nextInt(3) == 0 ? "red" : JobId.DEFAULT_TENANT;
        Action action = randomAction(tenant);
        boolean anonymous =
                action instanceof Action.Cancel || (action instanceof Action.Submit && random.nextInt(4) == 0);
        send(tenant, anonymous ? null : randomId(), action, now);
    }

    /** One that names a template, or a job of one. */
    void send(Action action, Instant now) {
        send(JobId.DEFAULT_TENANT, action instanceof Action.Cancel ? null : "t" + acknowledged.size(), action, now);
    }

    private void send(String tenant, String requestId, Action action, Instant now) {
        String correlationId = "c" + acknowledged.size();
        acknowledged.put(correlationId, action);
        if (random.nextInt(4) == 0) {
            commands.add(Requests.command(tenant, new Origin.Rest(correlationId), requestId, action, correlationId));
        } else {
            awaitingReplies.add(correlationId);
            partitions
                    .get(random.nextInt(2))
                    .add(new Sent(tenant, now.toEpochMilli(), requestId, action, correlationId));
        }
    }

    void abandon(JobId job) {
        call(job.tenant(), new Action.Abandon(job));
    }

    void setMaintenance(boolean on) {
        call(JobId.DEFAULT_TENANT, new Action.SetMaintenance(on, null));
    }

    void cancelWaitingJobs(String tenant) {
        call(
                tenant,
                new Action.CancelMany(
                        job -> job.id().tenant().equals(tenant) && job.status() == JobStatus.PENDING, false));
    }

    private void call(String tenant, Action action) {
        String correlationId = "c" + acknowledged.size();
        acknowledged.put(correlationId, action);
        commands.add(Requests.command(tenant, new Origin.Rest(correlationId), null, action, correlationId));
    }

    /** A batch that fails may have arrived in any part, and is not acknowledged. */
    void forward(int partition, boolean fails) {
        List<Sent> records = partitions.get(partition);
        int end = Math.min(records.size(), committedOffsets[partition] + 1 + random.nextInt(4));
        for (int offset = committedOffsets[partition]; offset < end; offset++) {
            Sent record = records.get(offset);
            long follows = offset == committedOffsets[partition] ? -1 : offset - 1;
            if (!fails || random.nextBoolean()) {
                Origin origin = new Origin.Kafka("requests", "id", partition, offset, record.timestamp(), follows);
                commands.add(Requests.replyingTo(
                        new ReplyAddress("replies", null),
                        Requests.command(
                                record.tenant(), origin, record.requestId(), record.action(), record.correlationId())));
            }
        }
        if (!fails) {
            committedOffsets[partition] = end;
        }
    }

    void rewind() {
        int partition = random.nextInt(2);
        committedOffsets[partition] = random.nextInt(committedOffsets[partition] + 1);
    }

    boolean isForwarded() {
        return committedOffsets[0] == partitions.get(0).size()
                && committedOffsets[1] == partitions.get(1).size();
    }

    private Action randomAction(String tenant) {
        return switch (random.nextInt(12)) {
            case 0, 1 -> new Action.Cancel(new JobId(randomId()).within(tenant));
            case 2, 3 -> {
                JobId target = new JobId(randomId()).within(tenant);
                yield new Action.Rerun(target, random.nextBoolean(), random.nextBoolean());
            }
            case 4 -> Requests.unreadable();
            case 5, 6 -> new Action.Submit(Requests.of(request -> {}));
            default ->
                new Action.Submit(Requests.of(request -> {
                    request.tenant = tenant;
                    request.name = random.nextInt(3) == 0 ? "n" + random.nextInt(2) : null;
                    request.priority = random.nextInt(3);
                    request.maxAttempts = 1 + random.nextInt(3);
                    request.timeout = Duration.ofSeconds(random.nextBoolean() ? 30 : 100_000);
                    request.after = Stream.generate(this::randomId)
                            .limit(random.nextInt(5) / 2)
                            .distinct()
                            .toList();
                    request.claim = random.nextInt(4) == 0 ? new Claim("server", 1 + random.nextInt(3), 3) : null;
                }));
        };
    }

    private String randomId() {
        return "j" + random.nextInt(IDS);
    }

    void call(Action action) {
        String correlationId = "c" + acknowledged.size();
        acknowledged.put(correlationId, action);
        commands.add(
                Requests.command(JobId.DEFAULT_TENANT, new Origin.Rest(correlationId), null, action, correlationId));
    }
}
