package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteStreams;
import dev.bobbin.model.Json;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "files",
        description = "Uploads and downloads beside `hadoop fs`, and the service's memory during them.")
final class FilesBenchmark implements Callable<Integer> {
    private static final int MB = 1 << 20;

    @CommandLine.Mixin
    Stack stack = new Stack();

    @Option(names = "--megabytes", split = ",", description = "The files' sizes (default: ${DEFAULT-VALUE}).")
    List<Integer> sizes = List.of(64, 1_024);

    private final Report report =
            new Report("transfer", "Bobbin", "`hadoop fs`", "ratio", "live heap near its end", "resident memory");
    private Replica rest;
    private Path folder;

    /** Calls {@code nearItsEnd} once nine tenths have been moved. */
    private interface Transfer {
        void run(Report.Work nearItsEnd) throws Exception;
    }

    @Override
    public Integer call() throws Exception {
        try (Stack started = stack) {
            folder = ServerFiles.newFolder("benchmark-files");
            rest = started.installation().start();
            String result = rest.run(new Jobs(stack.fileSystem(), stack.scratch()).local("large"))
                    .get("outputPath")
                    .asText();
            for (int megabytes : sizes) {
                Path file = generated(megabytes);
                long size = Files.size(file);
                // Hadoop's copy takes the place of the job's own part, and is then downloaded.
                String part = result + "/part-r-00000";
                measure(
                        "upload of " + megabytes + " MB",
                        nearItsEnd -> upload(file, nearItsEnd),
                        "-put",
                        "-f",
                        file.toString(),
                        part);
                Files.delete(file);
                measure(
                        "download of " + megabytes + " MB",
                        nearItsEnd -> download(size, file, nearItsEnd),
                        "-get",
                        "-f",
                        part,
                        file.toString());
                Files.delete(file);
                report.add("search of " + megabytes + " MB", Report.time(this::search), "", "", "", "");
            }
        }
        report.print();
        return 0;
    }

    /** Looking at the heap stops the service, so the time is that of a second run. */
    private void measure(String what, Transfer transfer, String... peerArguments) throws Exception {
        List<String> memory = new ArrayList<>();
        transfer.run(() -> {
            String histogram = rest.jcmd("GC.class_histogram").strip();
            memory.add(Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / MB + " MB");
            String status = Files.readString(Path.of("/proc/" + rest.process().pid() + "/status"));
            memory.add(Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) / 1_024 + " MB");
        });
        Duration own = Report.time(() -> transfer.run(() -> {}));
        Duration peer = Report.time(() -> {
            try (JavaProcess shell = stack.hadoop("org.apache.hadoop.fs.FsShell")
                    .args(peerArguments)
                    .start(folder.resolve("shell.log"))) {
                assertThat(shell.awaitExit(Duration.ofMinutes(10)))
                        .as(shell::output)
                        .isZero();
            }
        });
        report.add(what, own, peer, Report.ratio(peer, own), memory.get(0), memory.get(1));
    }

    private void upload(Path file, Report.Work nearItsEnd) throws Exception {
        HttpURLConnection http = connect("/api/uploads?name=words.txt");
        http.setDoOutput(true);
        http.setFixedLengthStreamingMode(Files.size(file));
        copy(Files.newInputStream(file), http.getOutputStream(), Files.size(file), nearItsEnd);
        JsonNode stored = Json.MAPPER.readTree(http.getInputStream());
        assertThat(stored.get("size").asLong()).isEqualTo(Files.size(file));
        rest.delete("/api/uploads/" + stored.get("uploadId").asText());
    }

    private void download(long size, Path file, Report.Work nearItsEnd) throws Exception {
        copy(
                connect("/api/jobs/large/output/part-r-00000").getInputStream(),
                Files.newOutputStream(file),
                size,
                nearItsEnd);
        assertThat(file).hasSize(size);
    }

    private void search() {
        long matches = 0;
        for (String cursor = "0-0"; cursor != null; ) {
            JsonNode page = rest.get("/api/jobs/large/words?q=WORD1000000007&cursor=" + cursor)
                    .json();
            matches += page.get("matches").asLong();
            cursor = page.get("nextCursor").textValue();
        }
        assertThat(matches).isOne();
    }

    private static void copy(InputStream from, OutputStream to, long size, Report.Work nearItsEnd) throws Exception {
        try (from;
                to) {
            ByteStreams.copy(ByteStreams.limit(from, size / 10 * 9), to);
            nearItsEnd.run();
            from.transferTo(to);
        }
    }

    /** Lines of 17 bytes, as in a word count's result. */
    private Path generated(int megabytes) throws IOException {
        Path file = folder.resolve("words.txt");
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (long line = 0; line < (long) megabytes * MB / 17; line++) {
                out.write("word" + (1_000_000_000 + line) + "\t1\n");
            }
        }
        return file;
    }

    private HttpURLConnection connect(String path) throws IOException {
        return (HttpURLConnection) URI.create(rest.url() + path).toURL().openConnection();
    }
}
