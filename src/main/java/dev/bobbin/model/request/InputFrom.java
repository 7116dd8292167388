package dev.bobbin.model.request;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request's {@code inputFrom} must name an ingest. The dispatcher checks that as soon as it knows both jobs. */
public final class InputFrom {
    public static final String SOURCE_TYPE = "ftp-ingest";

    private InputFrom() {}

    public static Optional<JobError> refusalOf(JobId source, @Nullable String type) {
        return SOURCE_TYPE.equals(type)
                ? Optional.empty()
                : Optional.of(new JobError(
                        ErrorCode.INVALID_REQUEST,
                        "inputFrom names " + Texts.quote(source) + ", which is not an " + SOURCE_TYPE
                                + " job. Name one, or use inputPaths with after."));
    }
}
