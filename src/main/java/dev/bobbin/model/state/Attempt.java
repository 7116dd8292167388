package dev.bobbin.model.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One try at running a job: at most one YARN application. */
public record Attempt(
        int number,
        Phase phase,
        Instant startTime,
        @Nullable Instant finishTime,
        @Nullable Launch launch,
        @Nullable String trackingUrl,
        @Nullable Failure failure,
        @Nullable Usage usage) {

    /** Each phase is committed to the ledger before its work begins. */
    public enum Phase {
        STAGING,
        SUBMITTING,
        RUNNING,
        PUBLISHING,
        STOPPING,
        ENDED;

        /** A job in such a phase has no timeout either, so only an admin can end it if it is stuck. */
        public boolean ignoresCancel() {
            return this == PUBLISHING || this == STOPPING;
        }
    }

    public static Attempt start(int number, Instant now) {
        return new Attempt(number, Phase.STAGING, now, null, null, null, null, null);
    }

    public Attempt staged(Launch staged) {
        return new Attempt(number, Phase.SUBMITTING, startTime, null, staged, null, null, usage);
    }

    public Attempt running(@Nullable String url) {
        return new Attempt(
                number, Phase.RUNNING, startTime, null, launch, url == null ? trackingUrl : url, null, usage);
    }

    public Attempt publishing() {
        return new Attempt(number, Phase.PUBLISHING, startTime, null, launch, trackingUrl, null, usage);
    }

    public Attempt stopping(Failure reason) {
        return new Attempt(number, Phase.STOPPING, startTime, null, launch, trackingUrl, reason, usage);
    }

    public Attempt ended(@Nullable Failure reason, Instant now) {
        return new Attempt(number, Phase.ENDED, startTime, now, launch, trackingUrl, reason, usage);
    }

    public Attempt accounted(Account account) {
        String url = account.trackingUrl() == null ? trackingUrl : account.trackingUrl();
        return new Attempt(number, phase, startTime, finishTime, launch, url, failure, account.usage());
    }

    /** Only the last attempt keeps its log, which bounds a job's ledger record. */
    public Attempt withoutLog() {
        Failure brief = failure == null ? null : new Failure(failure.error(), failure.kind(), "");
        return new Attempt(number, phase, startTime, finishTime, launch, trackingUrl, brief, usage);
    }
}
