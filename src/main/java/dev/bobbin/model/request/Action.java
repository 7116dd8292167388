package dev.bobbin.model.request;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;

/** What an admitted request asks of the dispatcher. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "do")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Action.Submit.class, name = "submit"),
    @JsonSubTypes.Type(value = Action.Cancel.class, name = "cancel"),
    @JsonSubTypes.Type(value = Action.Rerun.class, name = "rerun"),
    @JsonSubTypes.Type(value = Action.Reject.class, name = "reject")
})
public sealed interface Action {
    record Submit(JobRequest request) implements Action {}

    record Cancel(JobId target) implements Action {}

    /** The fingerprint tells a repeat of this rerun from another request under the same id. */
    record Rerun(JobId target, boolean downstream, boolean force, String fingerprint) implements Action {}

    record Reject(JobError error) implements Action {}
}
