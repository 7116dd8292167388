package dev.bobbin.dispatch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.security.JobAccess;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tenant.PathGrants;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.jspecify.annotations.Nullable;

/** Counts the lines of one text file. */
@Singleton
public final class LineCountJobType implements JobType<LineCountJobType.Spec> {
    public record Spec(@Nullable String inputPath) {}

    @Override
    public String name() {
        return "linecount";
    }

    @Override
    public Class<Spec> specClass() {
        return Spec.class;
    }

    @Override
    public Spec admit(Spec spec, Tenant tenant) {
        if (spec.inputPath() == null || new GlobPattern(spec.inputPath()).hasWildcard()) {
            throw JobException.invalid("A linecount request needs 'inputPath': the path of one file.");
        }
        return new Spec(tenant.paths().admit(spec.inputPath()).toString());
    }

    @Override
    public Plan plan(Spec spec, AttemptContext attempt) throws IOException {
        PathGrants grants = attempt.tenant().paths();
        Location named = grants.admit(requireNonNull(spec.inputPath()));
        Location input = PathGrants.followLinks(named, ErrorCode.INPUT_NOT_FOUND);
        grants.resolvedRules().check(input, named);
        if (input.isLocal() && !attempt.capabilities().seesServiceDisk()) {
            throw JobException.invalid("The cluster cannot read the service's disk. Set engine to 'local'.");
        }
        if (FileSteps.on(attempt.conf())
                .status(input)
                .filter(FileStatus::isFile)
                .isEmpty()) {
            throw new JobException(ErrorCode.INPUT_NOT_FOUND, Texts.quote(named) + " is not a file. Check the path.");
        }
        Job job = attempt.newJob();
        TextInputFormat.setInputPaths(job, input.toPath());
        job.setOutputFormatClass(NullOutputFormat.class);
        job.setNumReduceTasks(0);
        Set<TaskLibrary> libraries = JobAccess.grant(job, attempt.conf(), List.of(input));
        return new Plan.Run(new Work.MapReduce(job, libraries, true), Map.of());
    }

    @Override
    public Conclusion conclude(Spec spec, AttemptContext attempt, Conclusion run) {
        if (run.failure() != null) {
            return run;
        }
        Map<String, Long> counters = run.outcome().counters();
        JsonNode lines = LongNode.valueOf(counters.getOrDefault("MAP_INPUT_RECORDS", 0L));
        return Conclusion.succeeded(new Outcome(null, counters, List.of(), Map.of("lines", lines)));
    }
}
