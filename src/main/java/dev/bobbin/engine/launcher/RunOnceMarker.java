package dev.bobbin.engine.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.DriverSpec;
import java.io.IOException;
import java.util.Arrays;

/** The service's side of the file that is created before a user's driver starts. */
public final class RunOnceMarker {
    private static final byte[] CALLED_OFF = "called off".getBytes(UTF_8);

    private RunOnceMarker() {}

    /** Takes the marker, so that the driver can never start. False if it has started. */
    public static boolean callOff(AttemptFolder folder) throws IOException {
        return folder.createOnce(DriverSpec.MARKER, CALLED_OFF)
                || Arrays.equals(folder.readSmall(DriverSpec.MARKER), CALLED_OFF);
    }

    /** The driver may have done all its work, so a plain rerun must not do it again. */
    public static Failure unconcluded(Failure cause) {
        return new Failure(
                new JobError(
                        ErrorCode.OUTCOME_UNKNOWN,
                        "The driver's run is over, but how the driver ended could not be read. "
                                + Texts.cap(Texts.firstLine(cause.error().message()), 1_000)
                                + "\nCheck what the driver did, then rerun the job with 'force'."),
                cause.kind(),
                cause.log());
    }
}
