package dev.bobbin.model.request;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.state.JobState;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an admitted request asks of the dispatcher. The ledger stores only the two kinds that are named here. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "do")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Action.Cancel.class, name = "cancel"),
    @JsonSubTypes.Type(value = Action.Rerun.class, name = "rerun")
})
public sealed interface Action {
    /** The name and labels under which a listing finds the request if it is rejected. */
    default Naming naming() {
        return this instanceof Submit submit ? Naming.of(submit.request()) : Naming.NONE;
    }

    /** Whether the request has {@code dryRun}. */
    default boolean dryRun() {
        return false;
    }

    /** A pipeline has an occasion, and steps in an order in which each comes after those that it waits for. */
    record Submit(
            JobRequest request, List<Step> steps, @Nullable Occasion occasion) implements Action {
        public Submit(JobRequest request) {
            this(request, List.of(), null);
        }

        @Override
        public boolean dryRun() {
            return request.asSent().tree().path("dryRun").asBoolean();
        }
    }

    /** A request that names a template. */
    sealed interface OnTemplate extends Action {
        /** Its spec is the same for a repeat, and for no other request. */
        JobRequest request();
    }

    /** Starts a template's request. {@code time} is read in the template's zone. */
    record Run(
            JobId template,
            JsonText params,
            @Nullable String time,
            @Override boolean dryRun,
            JobRequest request) implements OnTemplate {}

    record Backfill(BackfillOrder order, JobRequest request) implements OnTemplate {
        @Override
        public boolean dryRun() {
            return order.dryRun();
        }
    }

    record Edit(TemplateChange change, JobRequest request) implements OnTemplate {
        @Override
        public boolean dryRun() {
            return change instanceof TemplateChange.Put put && put.dryRun();
        }
    }

    record Cancel(JobId target) implements Action {}

    /** Cancels the active jobs that match, which are all the command's tenant's. A dry run only names them. */
    record CancelMany(Predicate<JobState> which, @Override boolean dryRun) implements Action {}

    /** An admin keeps every tenant's jobs from starting, or lets them start again. */
    record SetMaintenance(boolean on, @Nullable String reason) implements Action {}

    /** An admin ends a job that is stuck, without waiting for Hadoop. */
    record Abandon(JobId target) implements Action {}

    record Rerun(JobId target, boolean downstream, boolean force) implements Action {}

    /**
     * A request that admission refused.
     *
     * @param asSent present if the request could repeat a job that was accepted before the settings changed
     */
    record Reject(
            JobError error,
            @Override Naming naming,
            @Nullable JsonText asSent,
            @Override boolean dryRun) implements Action {}
}
