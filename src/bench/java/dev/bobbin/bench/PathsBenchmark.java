package dev.bobbin.bench;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.ParallelIo;
import dev.bobbin.jobtype.wordcount.input.InputFiles;
import dev.bobbin.jobtype.wordcount.output.Destination;
import dev.bobbin.jobtype.wordcount.output.Publisher;
import dev.bobbin.tasks.names.Selection;
import dev.bobbin.tenant.PathRules;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What a word count costs the service before and after its tasks run. */
@Command(name = "paths", description = "Lists many inputs beside Hadoop's own listing, and publishes results.")
final class PathsBenchmark implements Callable<Integer> {
    private static final int ROUNDS = 3;
    private static final int PUBLICATIONS = 41;

    @Mixin
    Stack stack;

    @Option(names = "--files", defaultValue = "100000", description = "The most files in a folder.")
    int files;

    private final Report report = new Report("step", "Bobbin", "Hadoop's listFiles", "ratio");
    private Hadoop hadoop;
    private FileSteps steps;

    @Override
    public Integer call() throws Exception {
        try (Stack running = stack) {
            hadoop = TestHadoop.of(running.confDir(), Map.of());
            steps = FileSteps.on(hadoop.conf());
            Location hdfs = Location.of(running.scratch());
            Location disk = Location.onDisk(ServerFiles.newFolder("benchmark-files"));
            publish(hdfs.child("publishing"));
            try {
                list(disk, "disk");
            } finally {
                steps.delete(disk);
            }
            list(hdfs.child("listing"), "HDFS");
        }
        report.print();
        return 0;
    }

    private void list(Location folder, String where) throws Exception {
        steps.createFolders(folder);
        PathRules rules = TestHadoop.grants(hadoop, folder.toString()).resolvedRules();
        int made = 0;
        for (int count : List.of(files / 10, files)) {
            ParallelIo.forEach(
                    IntStream.range(made, count).boxed().toList(),
                    number -> steps.create(folder.child(number + ".log")).close());
            made = count;
            List<Duration> own = new ArrayList<>();
            List<Duration> peer = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                own.add(Report.time(() -> {
                    InputFiles listing =
                            new InputFiles(hadoop.conf(), rules, Selection.ALL, folder.child("out"), count);
                    listing.add(folder);
                    check(listing.files().size(), count);
                }));
                // On the disk Hadoop starts a process for each file, which would take minutes.
                if (!folder.isLocal()) {
                    peer.add(Report.time(() -> check(listWithHadoop(folder), count)));
                }
            }
            Duration time = Report.median(own);
            report.add(
                    "list %,d files on %s".formatted(count, where),
                    time,
                    peer.isEmpty() ? "" : Report.median(peer),
                    peer.isEmpty() ? "" : Report.ratio(Report.median(peer), time));
        }
    }

    private int listWithHadoop(Location folder) throws IOException {
        int count = 0;
        for (RemoteIterator<LocatedFileStatus> listing = stack.fileSystem().listFiles(folder.toPath(), true);
                listing.hasNext();
                listing.next()) {
            count++;
        }
        return count;
    }

    private void publish(Location folder) throws Exception {
        byte[] small = new byte[1_000];
        List<Duration> times = new ArrayList<>();
        for (int run = 0; run < PUBLICATIONS; run++) {
            Destination destination =
                    new Destination(folder.child("out-" + run), false, folder, folder.child("_bobbin-" + run), true);
            steps.createFolders(destination.result());
            Publisher publisher = new Publisher(steps, destination);
            times.add(Report.time(() -> {
                publisher.describe(small, Map.of("counters", small, "attempts", small, "warnings", new byte[0]));
                publisher.publish();
            }));
            check(steps.list(destination.target()).size(), 3);
        }
        report.add("describe and publish a result on HDFS", Report.median(times).toMillis() + " ms", "", "");
    }

    private static void check(int found, int expected) {
        if (found != expected) {
            throw new IllegalStateException("Found " + found + " files instead of " + expected);
        }
    }
}
