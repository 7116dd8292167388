package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request with a password is refused, and no part of the command quotes the password. */
class PasswordAdmissionTest extends AdmissionCase {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3a://KEY:hush/hush@bucket/a",
                "hdfs://me:hush@nn:8020/a",
                "-Durl=jdbc:postgresql://me:1hush@db/a",
                "ftp:\\/\\/:hush@host"
            })
    void aPasswordInAUriIsRefusedAndGoesNoFurther(String uri) {
        Command command = admit(utf8("{\"type\": \"probe\", \"labels\": {\"source\": \"" + uri + "\"}}"));
        assertThat(((Action.Reject) command.action()).error().message())
                .contains("password")
                .doesNotContain("hush");
        assertThat(new String(command.raw().value(), UTF_8)).contains("/***@").doesNotContain("hush");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"type\": \"probe\", \"requestId\": \"ftp://me:hush@host\"}",
                "{\"type\": \"ftp://me:hush@host\"}",
                "{\"type\": \"probe\", \"ftp://me:hush@host\": 1}",
                "{\"type\": \"probe\", \"labels\": {\"ftp://me:hush@host\": \"a\"}}",
                "{\"ftp://me:hush@host\": 1, \"ftp://me:hush@host\": 2}",
                "{\"type\": \"probe\", \"conf\": {\"fs.s3a.secret.key\": \"hush\"}}"
            })
    void noRejectionQuotesAPassword(String request) {
        Command command = admit(utf8(request));

        assertThat(command.action()).isInstanceOf(Action.Reject.class);
        assertThat(command.action()
                        + command.requestId()
                        + new String(command.raw().value(), UTF_8))
                .doesNotContain("hush");
    }

    @Test
    void aPasswordInTheAddressOfACancelIsNotQuoted() {
        Command command = admission.admit(Envelopes.seal(
                JobId.DEFAULT_TENANT,
                new Origin.Rest("call"),
                RawRequest.capped(null, utf8("{}"), List.of()),
                Map.of("type", "cancel", "jobId", "ftp://me:hush@host")));

        assertThat(command.action().toString()).contains("password").doesNotContain("hush");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"hdfs://nn:8020/mail/a@b.txt", "hdfs://[::1]:8020/a@b", "abfs://logs@account/a", "file:///a:b@c"
            })
    void anAtSignElsewhereIsNoPassword(String uri) {
        assertThat(accepted(utf8("{\"type\": \"probe\", \"inputPaths\": \"" + uri + "\"}"))
                        .spec()
                        .toString())
                .contains(uri);
    }
}
