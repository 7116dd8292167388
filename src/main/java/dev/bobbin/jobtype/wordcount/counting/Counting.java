package dev.bobbin.jobtype.wordcount.counting;

import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Work;
import dev.bobbin.tasks.text.read.TextReport;
import dev.bobbin.tasks.wordcount.CountMapper;
import dev.bobbin.tasks.wordcount.CountReducer;
import dev.bobbin.tasks.wordcount.CountSpec;
import dev.bobbin.tasks.wordcount.PartOutputFormat;
import dev.bobbin.tasks.wordcount.PartSummary;
import dev.bobbin.tasks.wordcount.SectionInputFormat;
import dev.bobbin.tasks.wordcount.Shuffle;
import dev.bobbin.tasks.wordcount.TopWords;
import dev.bobbin.tasks.wordcount.WordCounter;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.security.TokenCache;

/** Turns a list of files into a Hadoop job that counts their words, and reads what that job found. */
@Singleton
public final class Counting {
    private static final int MAX_FILE_WARNINGS = 20;

    private final CountingSettings settings;

    public Counting(CountingSettings settings) {
        this.settings = settings;
    }

    /** Tasks create {@code output}; once the job has succeeded it holds the {@code part-r-*} files and nothing else. */
    public Work.MapReduce configure(
            Job job, AttemptContext attempt, List<CountingInput> inputs, CountingOptions options, Path output)
            throws IOException {
        Configuration conf = job.getConfiguration();
        JobShape shape = JobShape.configure(
                conf,
                attempt.job().request().conf().keySet(),
                attempt.capabilities(),
                new Workload(inputs, options.tokenizer()),
                settings);
        attempt.folder().announceIn(conf);
        spec(options, output, shape).storeIn(conf);
        SectionInputFormat.setSplits(conf, shape.splits());
        job.setInputFormatClass(SectionInputFormat.class);
        job.setMapperClass(CountMapper.class);
        job.setMapOutputKeyClass(IntWritable.class);
        job.setMapOutputValueClass(BytesWritable.class);
        job.setPartitionerClass(Shuffle.ByKey.class);
        job.setReducerClass(CountReducer.class);
        job.setNumReduceTasks(shape.reducers());
        job.setOutputFormatClass(PartOutputFormat.class);
        Stream<Path> used = Stream.concat(
                Stream.of(output), inputs.stream().map(input -> input.file().getPath()));
        TokenCache.obtainTokensForNamenodes(job.getCredentials(), used.toArray(Path[]::new), conf);
        Set<TaskLibrary> libraries =
                switch (options.tokenizer()) {
                    case WORDS, WHITESPACE -> Set.of();
                    case CHINESE -> Set.of(TaskLibrary.CHINESE);
                    case UNICODE -> Set.of(TaskLibrary.UNICODE);
                };
        return new Work.MapReduce(job, libraries, shape.shortLived());
    }

    /** Reads one small file for each part of a successful run. */
    public CountingSummary summarize(AttemptContext attempt, Map<String, Long> counters) throws IOException {
        PartSummary first = PartSummary.read(attempt.folder(), 0);
        long totalWords = 0;
        List<Map.Entry<String, Long>> top = List.of();
        for (int part = 0; part < first.parts; part++) {
            PartSummary summary = part == 0 ? first : PartSummary.read(attempt.folder(), part);
            totalWords += summary.totalWords;
            top = Stream.concat(top.stream(), summary.topWords.stream())
                    .sorted(TopWords.RANKING)
                    .limit(first.top)
                    .toList();
        }
        return new CountingSummary(
                totalWords,
                first.storedBytes,
                top.stream()
                        .map(word -> new WordFrequency(word.getKey(), word.getValue()))
                        .toList(),
                first.files.stream()
                        .map(file -> new FileReport(file.name(), file.size(), file.charset(), file.malformedBytes()))
                        .toList(),
                warnings(first, counters.getOrDefault(WordCounter.LONG_WORDS_SKIPPED.name(), 0L)));
    }

    private CountSpec spec(CountingOptions options, Path output, JobShape shape) {
        CountSpec spec = new CountSpec(output);
        spec.charset = options.encoding() == null ? null : Charset.forName(options.encoding());
        spec.preferredCharsets = settings.preferredCharsets();
        spec.tokenizer = options.tokenizer();
        spec.lowercase = options.lowercase();
        spec.stopWords = options.stopWords();
        spec.userWords = options.userWords();
        spec.include = options.include();
        spec.exclude = options.exclude();
        spec.maxMembers = settings.maxFiles();
        spec.minCount = options.minCount();
        spec.top = options.top();
        spec.maxWordLength = options.maxWordLength();
        spec.threads = shape.threads();
        return spec;
    }

    private static List<String> warnings(PartSummary summary, long skipped) {
        List<String> warnings = new ArrayList<>();
        summary.emptyArchives.forEach(name -> warnings.add(name + " holds no file to count."));
        summary.unfinishedMembers.forEach(
                name -> warnings.add(name + " was left out as unfinished, until include names it."));
        String previous = "";
        for (TextReport file : summary.files) {
            if (file.name().equals(previous)) {
                warnings.add(file.name() + " is in its archive more than once, and each copy was counted.");
            }
            previous = file.name();
            if (file.malformedBytes() > 0) {
                warnings.add("%s: %d malformed %s (read as %s) taken as a separator."
                        .formatted(
                                file.name(),
                                file.malformedBytes(),
                                file.malformedBytes() == 1 ? "byte" : "bytes",
                                file.charset()));
            }
            if (file.grew()) {
                warnings.add("%s grew while the job ran; its first %d bytes were counted."
                        .formatted(file.name(), file.size()));
            }
        }
        if (warnings.size() > MAX_FILE_WARNINGS) {
            int more = warnings.size() - MAX_FILE_WARNINGS;
            warnings.subList(MAX_FILE_WARNINGS, warnings.size()).clear();
            warnings.add(more + " more warnings about files are left out; _METADATA lists every file.");
        }
        if (skipped > 0) {
            warnings.add(
                    "Runs longer than maxWordLength were skipped: " + skipped + ". Raise maxWordLength to count them,"
                            + " or use the chinese or unicode tokenizer for text without spaces.");
        }
        return List.copyOf(warnings);
    }
}
