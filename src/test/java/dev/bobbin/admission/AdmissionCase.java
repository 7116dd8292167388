package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.testing.TestHadoop;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Admits requests for a {@link ProbeType}, with the tenant {@code red} besides the default one. */
abstract class AdmissionCase {
    static final String CLEAN =
            "{\"type\": \"probe\", \"requestId\": \"a\", \"inputPaths\": [\"/数据\"], \"timeout\": \"90s\"}";

    private final Hadoop hadoop = TestHadoop.local(Path.of("target", "unused").toAbsolutePath());
    final Admission admission = new Admission(
            new JobTypes(List.of(new ProbeType())),
            () -> Optional.of(Set.of("mapreduce.job.reduces")),
            hadoop,
            TestHadoop.tenants(hadoop, Map.of("bobbin.tenants.red.queues", "etl,adhoc")),
            () -> ZoneOffset.UTC,
            topic -> true);

    Command admit(byte[] bytes) {
        return admit(JobId.DEFAULT_TENANT, bytes);
    }

    Command admit(String tenant, byte[] bytes) {
        return admission.admit(
                Envelopes.seal(tenant, new Origin.Rest("call"), RawRequest.capped(null, bytes, List.of()), Map.of()));
    }

    JobRequest accepted(byte[] bytes) {
        Action action = admit(bytes).action();
        assertThat(action).isInstanceOf(Action.Submit.class);
        return ((Action.Submit) action).request();
    }

    JobError rejection(byte[] bytes) {
        Action action = admit(bytes).action();
        assertThat(action).isInstanceOf(Action.Reject.class);
        return ((Action.Reject) action).error();
    }

    static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
