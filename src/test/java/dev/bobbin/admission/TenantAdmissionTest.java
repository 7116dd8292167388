package dev.bobbin.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.JobRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A request reaches only its own tenant's jobs and queues. */
class TenantAdmissionTest extends AdmissionCase {
    @Test
    void aTenantsIdsAndQueuesAreItsOwn() {
        Command command =
                admit("red", utf8("{\"type\": \"probe\", \"requestId\": \"a\", \"after\": [\"b\", \"red~b\"]}"));
        JobRequest request = ((Action.Submit) command.action()).request();
        assertThat(command.newJobId()).hasToString("red~a");
        assertThat(request.after()).containsExactly(new JobId("red~b"));
        assertThat(request.queue()).isEqualTo("etl");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        red     | {"type": "probe", "after": "blue~a"}      | FORBIDDEN
        default | {"type": "probe", "after": "red~a"}       | FORBIDDEN
        red     | {"type": "cancel", "jobId": "blue~a"}     | FORBIDDEN
        default | {"type": "rerun", "jobId": "red~a"}       | FORBIDDEN
        red     | {"type": "probe", "queue": "default"}     | FORBIDDEN
        red     | {"type": "cancel", "jobId": "default~a"}  | INVALID_REQUEST
        default | {"type": "probe", "requestId": "red~a"}   | INVALID_REQUEST
        default | {"type": "probe", "tenant": "red"}        | INVALID_REQUEST
        """)
    void noFieldReachesAnotherTenant(String tenant, String request, ErrorCode code) {
        Command command = admit(tenant, utf8(request));
        assertThat(((Action.Reject) command.action()).error().code()).isEqualTo(code);
        assertThat(command.rejectionId().tenant()).isEqualTo(tenant);
    }
}
