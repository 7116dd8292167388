package dev.bobbin.admission;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import java.util.Map;

/** What an edge does with a request before it is stored anywhere: it masks passwords. The dispatcher checks the rest. */
public final class Envelopes {
    private Envelopes() {}

    /**
     * Makes a request fit to be stored.
     *
     * @param tenant as the topic or the caller's role says
     * @param implied the fields that a REST path stands for
     */
    public static Envelope seal(String tenant, Origin origin, RawRequest sent, Map<String, String> implied) {
        MaskedRequest masked = MaskedRequest.of(sent);
        byte[] value = sent.value();
        if (value != null && value.length > Admission.MAX_REQUEST_BYTES) {
            return new Envelope(tenant, origin, masked.raw(), Map.of(), Admission.TOO_LARGE);
        }
        if (masked.valueHadPassword() || implied.values().stream().anyMatch(MaskedRequest::holdsPassword)) {
            JobError refusal = new JobError(
                    ErrorCode.INVALID_REQUEST,
                    "The request has a password or an S3 secret in it. Remove it: credentials belong in the"
                            + " operator's settings or, for a jar, in a Hadoop key store.");
            return new Envelope(tenant, origin, masked.raw(), Map.of(), refusal);
        }
        return new Envelope(tenant, origin, masked.raw(), implied, null);
    }
}
