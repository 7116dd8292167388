package dev.bobbin.decide;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.admission.Admission;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.InputFrom;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.testing.TestHadoop;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The real admission over three small job types, for tests that send JSON to a decider. */
public final class ToyTypes {
    public static final Admission ADMISSION = admission("/");

    public record Count(List<String> inputPaths, JobId inputFrom, String outputPath, Integer top) {}

    public record Pull(String outputPath) {}

    public record Tool(List<String> args, String memory) {}

    private ToyTypes() {}

    public static Admission admission(String allowedPaths) {
        Hadoop hadoop = TestHadoop.local(Path.of("target", "unused").toAbsolutePath());
        return new Admission(
                new JobTypes(List.of(new CountType(), new PullType(), new ToolType())),
                () -> Optional.of(Set.of("mapreduce.job.reduces")),
                hadoop,
                TestHadoop.tenants(
                        hadoop,
                        Map.of(
                                "bobbin.paths.allowed",
                                allowedPaths,
                                "bobbin.tenants.red.paths",
                                "/red",
                                "bobbin.shared-requests",
                                "true")),
                () -> ZoneOffset.UTC,
                "editors"::equals);
    }

    /** The text may have single quotes for double ones. */
    public static Envelope envelope(String tenant, Origin origin, String json) {
        return new Envelope(
                tenant,
                origin,
                RawRequest.capped(null, json.replace('\'', '"').getBytes(UTF_8), List.of()),
                Map.of(),
                null);
    }

    private abstract static class Toy<S> implements JobType<S> {
        private final String name;
        private final Class<S> specClass;

        Toy(String name, Class<S> specClass) {
            this.name = name;
            this.specClass = specClass;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Class<S> specClass() {
            return specClass;
        }

        @Override
        public S admit(S spec, Tenant tenant) {
            return spec;
        }

        @Override
        public Plan plan(S spec, AttemptContext attempt) {
            throw new UnsupportedOperationException("These jobs are only decided on");
        }
    }

    private static final class CountType extends Toy<Count> {
        CountType() {
            super("count", Count.class);
        }

        @Override
        public Count admit(Count spec, Tenant tenant) {
            Stream.ofNullable(spec.inputPaths()).flatMap(List::stream).forEach(tenant.paths()::admit);
            Stream.ofNullable(spec.outputPath()).forEach(tenant.paths()::admitOutput);
            return spec;
        }

        @Override
        public Optional<JobId> inputFrom(Count spec) {
            return Optional.ofNullable(spec.inputFrom());
        }

        @Override
        public Map<String, Object> sampleResult(Count spec) {
            return Map.of("outputPath", "/out/result", "totalWords", 1, "topWords", List.of(Map.of("word", "word")));
        }
    }

    private static final class PullType extends Toy<Pull> {
        PullType() {
            super(InputFrom.SOURCE_TYPE, Pull.class);
        }
    }

    private static final class ToolType extends Toy<Tool> {
        ToolType() {
            super("tool", Tool.class);
        }

        @Override
        public Tool admit(Tool spec, Tenant tenant) {
            if (spec.memory() != null && !spec.memory().endsWith("G")) {
                throw JobException.invalid("'memory' must be a size.");
            }
            return spec;
        }
    }
}
