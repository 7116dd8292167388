package dev.bobbin.client;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "wordcount",
        description = "Count the words in files and archives, in any encoding.",
        footer = {
            "",
            "Examples:",
            "  bobbin wordcount '/logs/0520/*.log' -o /results --wait",
            "  bobbin wordcount --upload notes/*.txt -o /results --wait",
            "  bobbin wordcount --from pull-0520 -o /results --tokenizer chinese",
            "  bobbin wordcount /in/0520.zip -o /words --layout table --day 2027-05-20"
        })
public final class WordCountCommand extends StartCommand {
    static final class Fields extends JobFields {
        @Parameters(paramLabel = "PATH", description = "Files, folders or quoted globs, as the service sees them.")
        @Nullable
        List<String> inputPaths;

        @Option(
                names = {"-o", "--output"},
                paramLabel = "FOLDER",
                required = true,
                description = "Where the result goes. Required.")
        @Nullable
        String outputPath;

        @Option(
                names = "--from",
                paramLabel = "JOB",
                description = "In place of paths: the files that this ingest job copies.")
        @Nullable
        String inputFrom;

        @Option(
                names = "--include",
                paramLabel = "GLOB",
                description = "Count only the files and members that match. Repeatable.")
        @Nullable
        List<String> include;

        @Option(
                names = "--exclude",
                paramLabel = "GLOB",
                description = "Leave out the files and members that match. Repeatable.")
        @Nullable
        List<String> exclude;

        @Option(names = "--encoding", paramLabel = "CHARSET", description = "Such as GB18030 (default: auto).")
        @Nullable
        String encoding;

        @Option(
                names = "--tokenizer",
                paramLabel = "words|whitespace|chinese|unicode",
                description = "What a word is (default: words).")
        @Nullable
        String tokenizer;

        @Option(
                names = "--user-words",
                paramLabel = "WORDS",
                split = "[,，、\u3000\\s]+",
                hideParamSyntax = true,
                description = "With --tokenizer chinese: words to keep whole, with commas.")
        @Nullable
        List<String> userWords;

        @Option(names = "--lowercase", description = "Count words in lower case.")
        @Nullable
        Boolean lowercase;

        @Option(
                names = "--stop-words",
                paramLabel = "WORDS",
                split = "[,\\r\\n]+",
                hideParamSyntax = true,
                description = "Words to leave out, with commas or line ends.")
        @Nullable
        List<String> stopWords;

        @Option(names = "--min-count", paramLabel = "N", description = "Leave out rarer words.")
        @Nullable
        Long minCount;

        @Option(names = "--top", paramLabel = "N", description = "How many top words to report (default: 20).")
        @Nullable
        Integer top;

        @Option(names = "--max-word-length", paramLabel = "N", description = "Skip longer words (default: 50).")
        @Nullable
        Integer maxWordLength;

        @Option(
                names = "--layout",
                paramLabel = "timestamped|daily|table|exact",
                description = "How the result's folder is named (default: timestamped).")
        @Nullable
        String outputLayout;

        @Option(
                names = "--day",
                paramLabel = "DATE",
                description = "With --layout table or daily: the day that it is for (default: today).")
        @Nullable
        String day;

        @Option(
                names = "--overwrite",
                description = "With --layout exact: replace an earlier result. With table: even by an empty one.")
        @Nullable
        Boolean overwrite;
    }

    @CommandLine.Mixin
    Fields fields = new Fields();

    @Option(names = "--upload", description = "The paths are files on this machine. Send them to the service first.")
    boolean upload;

    @Override
    void prepare(RestClient service) {
        if (upload) {
            if (fields.inputPaths == null || fields.inputFrom != null) {
                throw ClientFailure.usage("With --upload, name the files to count, and leave out --from.");
            }
            fields.inputPaths = LocalFiles.upload(fields.inputPaths, fields.requestId, service);
        }
    }

    @Override
    byte[] request() {
        if ((fields.inputPaths == null) == (fields.inputFrom == null)) {
            throw ClientFailure.usage("Give either the paths to count, or --from with an ingest job's id.");
        }
        return fields.request("wordcount");
    }
}
