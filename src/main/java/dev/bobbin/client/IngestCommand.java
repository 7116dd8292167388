package dev.bobbin.client;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "ftp-ingest",
        description = "Copy new and changed files from an FTP, FTPS or SFTP server.",
        footer = {"", "Example:", "  bobbin ftp-ingest partner /out -o /raw/partner --include '*.csv' --wait"})
public final class IngestCommand extends StartCommand {
    static final class Fields extends JobFields {
        @Parameters(
                index = "0",
                paramLabel = "SERVER",
                description = "A name from the service's bobbin.servers settings.")
        @Nullable
        String server;

        @Parameters(index = "1", paramLabel = "SOURCE", description = "A folder or a file on that server.")
        @Nullable
        String sourcePath;

        @Option(
                names = {"-o", "--output"},
                paramLabel = "FOLDER",
                required = true,
                description = "The folder that receives the tree. Required.")
        @Nullable
        String outputPath;

        @Option(names = "--include", paramLabel = "GLOB", description = "Copy only what matches. Repeatable.")
        @Nullable
        List<String> include;

        @Option(names = "--exclude", paramLabel = "GLOB", description = "Leave out what matches. Repeatable.")
        @Nullable
        List<String> exclude;

        @Option(
                names = "--min-age",
                paramLabel = "DURATION",
                description =
                        "Leave younger files for a later run (default: 5m if sources are removed and there is no marker).")
        @Nullable
        String minAge;

        @Option(
                names = "--marker",
                paramLabel = "NAME",
                description =
                        "Copy a file only once this is there: '{name}.done', '{stem}.done', or a folder's, such as _SUCCESS.")
        @Nullable
        String marker;

        @Option(
                names = "--modified-since",
                paramLabel = "WHEN",
                description = "Only files changed since a date, a time, or a duration ago.")
        @Nullable
        String modifiedSince;

        @Option(names = "--modified-before", paramLabel = "WHEN", description = "Only files changed before then.")
        @Nullable
        String modifiedBefore;

        @Option(names = "--follow-links", description = "Copy what links lead to.")
        @Nullable
        Boolean followLinks;

        @Option(names = "--min-files", paramLabel = "N", description = "Fail if the job brings fewer files.")
        @Nullable
        Integer minFiles;

        @Option(
                names = "--overwrite",
                description = "Replace whatever has a file's name, even the only copy of an earlier one.")
        @Nullable
        Boolean overwrite;

        @Option(names = "--max-connections", paramLabel = "N", description = "Over all tasks (default: 8).")
        @Nullable
        Integer maxConnections;

        @Option(names = "--max-bytes-per-second", paramLabel = "N", description = "Over all tasks (default: no limit).")
        @Nullable
        Long maxBytesPerSecond;

        @Option(
                names = "--after-copy",
                paramLabel = "keep|delete|move",
                description = "What becomes of a copied source (default: keep).")
        @Nullable
        String afterCopy;

        @Option(
                names = "--move-to",
                paramLabel = "FOLDER",
                description = "With --after-copy move: a folder on the server.")
        @Nullable
        String moveTo;

        @Option(names = "--dry-run", description = "Only list what would be copied.")
        @Nullable
        Boolean dryRun;
    }

    @CommandLine.Mixin
    Fields fields = new Fields();

    @Override
    byte[] request() {
        return fields.request("ftp-ingest");
    }
}
