package dev.bobbin.livy;

import dev.bobbin.model.JobException;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

/** Tells a notebook that looks for Livy's interactive sessions why there are none. */
@Path("/livy/sessions{rest:(/.*)?}")
@SuppressWarnings("DoNotCallSuggester") // Quarkus calls them, and answers with what they throw.
public final class SessionsResource {
    @GET
    public void get() {
        throw refusal();
    }

    @POST
    public void post() {
        throw refusal();
    }

    @DELETE
    public void delete() {
        throw refusal();
    }

    private static JobException refusal() {
        return JobException.invalid(
                "Bobbin runs Livy's batches, and has no interactive sessions. Put the code in a file, and POST it to /livy/batches.");
    }
}
