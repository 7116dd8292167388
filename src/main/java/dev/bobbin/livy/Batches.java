package dev.bobbin.livy;

import com.google.common.primitives.Longs;
import dev.bobbin.access.Caller;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Wait;
import dev.bobbin.rest.Lookups;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** The caller's Spark jobs, however they were sent, by their numbers. */
@Singleton
final class Batches {
    static final String TYPE = "spark";

    /** Livy calls the batches of a listing its sessions. */
    record Listing(int from, int total, List<Batch> sessions) {}

    private final LedgerView view;
    private final Lookups lookups;
    private final Tenants tenants;

    Batches(LedgerView view, Lookups lookups, Tenants tenants) {
        this.view = view;
        this.lookups = lookups;
        this.tenants = tenants;
    }

    /** Another tenant's batch is refused just as a missing one is. */
    JobState find(Caller caller, String id) {
        Long sequence = Longs.tryParse(id);
        Supplier<Optional<JobState>> search = () -> Optional.ofNullable(sequence)
                .flatMap(view.jobs()::outline)
                .filter(job -> isBatch(caller, job))
                .flatMap(job -> view.jobs().find(job.id()))
                .filter(job -> Objects.equals(job.sequence(), sequence));
        lookups.requireLoaded();
        return search.get()
                .or(() -> {
                    lookups.catchUp();
                    return search.get();
                })
                .orElseThrow(() -> new JobException(
                        ErrorCode.JOB_NOT_FOUND,
                        "No batch has the id " + Texts.quote(id)
                                + ". Use the number that POST /livy/batches answered with."
                                + " A batch is forgotten after bobbin.retention."));
    }

    /** Oldest first, as Livy lists them. */
    Listing list(Caller caller, int from, int size) {
        lookups.requireLoaded();
        List<JobOutline> all = view.jobs().outlinesOf(TYPE).stream()
                .filter(job -> isBatch(caller, job))
                .toList();
        return new Listing(
                from,
                all.size(),
                all.stream()
                        .skip(from)
                        .limit(size)
                        .flatMap(job -> view.jobs().find(job.id()).stream())
                        .map(this::describe)
                        .toList());
    }

    /** With no more of the driver's output than the ledger has. */
    Batch describe(JobState job) {
        return describe(job, job.outcome().log().lines().toList());
    }

    Batch describe(JobState job, List<String> output) {
        Optional<String> runAs = tenants.all().stream()
                .filter(tenant -> tenant.name().equals(job.id().tenant()))
                .findFirst()
                .flatMap(Tenant::runAs);
        return Batch.of(job, waitsOf(job), output, runAs.orElse(null));
    }

    List<Wait> waitsOf(JobState job) {
        return view.jobs().occupancy().waitsOf(job);
    }

    String hadoopUserOf(String tenant) {
        return tenants.named(tenant).runAs().orElseGet(Hadoop::serviceUser);
    }

    private static boolean isBatch(Caller caller, JobOutline job) {
        return TYPE.equals(job.type())
                && job.status() != JobStatus.REJECTED
                && caller.sees(job.id().tenant());
    }
}
