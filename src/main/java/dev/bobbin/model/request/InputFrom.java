package dev.bobbin.model.request;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobState;
import java.util.Optional;

/** A request's {@code inputFrom}, which must name an ingest. The dispatcher checks it as soon as it knows both jobs. */
public final class InputFrom {
    public static final String SOURCE_TYPE = "ftp-ingest";

    private InputFrom() {}

    public static Optional<JobId> of(JobState reader) {
        return Optional.ofNullable(reader.request().spec().path("inputFrom").textValue())
                .map(id -> reader.resolve(new JobId(id).within(reader.id().tenant())));
    }

    public static Optional<JobError> refusalOf(JobState source) {
        return SOURCE_TYPE.equals(source.submission().type())
                ? Optional.empty()
                : Optional.of(new JobError(
                        ErrorCode.INVALID_REQUEST,
                        "inputFrom names " + Texts.quote(source.id()) + ", which is not an " + SOURCE_TYPE
                                + " job. Name one, or use inputPaths with after."));
    }
}
