package dev.bobbin.jobtype.wordcount;

import com.google.common.collect.Sets;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.security.JobAccess;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.OutputFile;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.jobtype.wordcount.counting.Counting;
import dev.bobbin.jobtype.wordcount.counting.CountingSummary;
import dev.bobbin.jobtype.wordcount.counting.WordFrequency;
import dev.bobbin.jobtype.wordcount.output.Destination;
import dev.bobbin.jobtype.wordcount.output.Publisher;
import dev.bobbin.jobtype.wordcount.output.ResultFolder;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;

/** Counts the words in files. */
@Singleton
public final class WordCountJobType implements JobType<WordCountSpec> {
    private static final String WARNINGS = "warnings";

    private final WordCountInputs inputs;
    private final WordCountOutputs outputs;
    private final Counting counting;

    public WordCountJobType(WordCountInputs inputs, WordCountOutputs outputs, Counting counting) {

        this.inputs = inputs;
        this.outputs = outputs;
        this.counting = counting;
    }

    @Override
    public String name() {
        return "wordcount";
    }

    @Override
    public Class<WordCountSpec> specClass() {
        return WordCountSpec.class;
    }

    @Override
    public WordCountSpec admit(WordCountSpec spec, Tenant tenant) {
        return spec.admitted(tenant.paths());
    }

    @Override
    public Optional<JobId> inputFrom(WordCountSpec spec) {
        return Optional.ofNullable(spec.inputFrom());
    }

    @Override
    public Map<String, Object> sampleResult(WordCountSpec spec) {
        return Map.of(
                "outputPath",
                spec.outputPath() + (spec.outputLayout() == OutputLayout.EXACT ? "" : "/result"),
                "totalWords",
                1,
                "topWords",
                List.of(new WordFrequency("word", 1)));
    }

    /** Jobs that replace one folder take turns: S3 could not keep two of them apart. */
    @Override
    public Optional<Claim> claim(WordCountSpec spec, Tenant tenant, Map<String, String> conf) {
        return spec.contestedFolder().map(folder -> new Claim("output " + folder, 1, 1));
    }

    @Override
    public Plan plan(WordCountSpec spec, AttemptContext attempt) throws IOException {
        Job job = attempt.newJob();
        Location outputPath = outputs.outputPath(spec, attempt.tenant().paths());
        Destination destination = outputs.choose(spec, attempt, outputPath);
        WordCountInputs.Found found = inputs.prepare(spec, attempt, outputPath);
        Set<TaskLibrary> forS3 = JobAccess.grant(job, attempt.conf(), found.fileSystems());
        JobAccess.grantExceptS3(job, attempt.conf(), List.of(destination.result()));
        Work.MapReduce count = counting.configure(
                job,
                attempt,
                found.inputs(),
                spec.countingOptions(),
                destination.result().toPath());
        Map<String, String> notes = new HashMap<>(WordCountOutputs.notes(destination));
        List<String> warnings = new ArrayList<>(found.warnings());
        WordLists.warningOf(WordLists.stopWords(spec.stopWords()), spec.tokenizer())
                .ifPresent(warnings::add);
        notes.put(WARNINGS, String.join("\n", warnings));
        Set<TaskLibrary> libraries = Set.copyOf(Sets.union(count.libraries(), forS3));
        return new Plan.Run(new Work.MapReduce(job, libraries, count.shortLived()), notes);
    }

    @Override
    public Conclusion conclude(WordCountSpec spec, AttemptContext attempt, Conclusion run) throws IOException {
        if (run.failure() != null) {
            return run;
        }
        inputs.checkUnchanged(spec, attempt);
        Map<String, Long> counters = new TreeMap<>(run.outcome().counters());
        CountingSummary summary = counting.summarize(attempt, counters);
        // Hadoop keeps this counter only for its own input formats.
        counters.put(FileInputFormatCounter.BYTES_READ.name(), summary.storedBytes());
        Destination destination = WordCountOutputs.recall(spec, attempt);
        if (summary.totalWords() == 0) {
            WordCountOutputs.checkMayLeaveEmpty(spec, attempt, destination);
        }
        ResultDescription description = new ResultDescription(
                attempt.job(),
                destination,
                summary,
                counters,
                Stream.concat(attempt.notes().getOrDefault(WARNINGS, "").lines(), run.outcome().warnings().stream())
                        .toList());
        new Publisher(FileSteps.on(attempt.conf()), destination).describe(description.metadata(), description.logs());
        return Conclusion.succeeded(description.outcome());
    }

    @Override
    public List<String> publish(WordCountSpec spec, AttemptContext attempt, Outcome outcome) throws IOException {
        return outputs.publish(spec, attempt);
    }

    @Override
    public void listOutput(JobState job, Location folder, Configuration conf, Consumer<OutputFile> visitor)
            throws IOException {
        ResultFolder.filesOf(job, FileSteps.on(conf), folder).forEach(visitor);
    }
}
