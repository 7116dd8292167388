package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.ftp.Vsftpd;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The tools that teams would otherwise use, with their default parallelism. Each run is a whole command. */
record IngestPeers(Stack stack, Map<String, String> account) {
    private static final int WRITERS = 16;

    /** Without passive stream mode, Hadoop's FTP client does not work with vsftpd. */
    Duration distCp(IngestData data, Path copy) throws Exception {
        JavaProcess.Builder command = stack.hadoop("org.apache.hadoop.tools.DistCp")
                .args(
                        "-Dfs.ftp.data.connection.mode=PASSIVE_LOCAL_DATA_CONNECTION_MODE",
                        "-Dfs.ftp.transfer.mode=STREAM_TRANSFER_MODE",
                        "-Dfs.ftp.user.127.0.0.1=" + account.get("username"),
                        "-Dfs.ftp.password.127.0.0.1=" + account.get("password"),
                        account.get("url") + data.folder(),
                        copy.toString());
        java.nio.file.Path log = ServerFiles.newFolder("distcp").resolve("log");
        return Report.time(() -> {
            try (JavaProcess distCp = command.start(log)) {
                assertThat(distCp.awaitExit(Duration.ofHours(6)))
                        .as("DistCp's exit code; see %s", log)
                        .isZero();
            }
        });
    }

    Duration rclone(IngestData data, Path copy) throws Exception {
        String rclone = Vsftpd.program("bin/rclone")
                .orElseThrow(() -> new IOException("There is no rclone. Run .ci/ftp-servers rclone first."))
                .toString();
        URI server = URI.create(account.get("url"));
        String backend = server.getScheme();
        java.nio.file.Path log = ServerFiles.newFolder("rclone").resolve("log");
        ProcessBuilder command = new ProcessBuilder(
                        rclone,
                        "copy",
                        "--config=",
                        // It fails a file that HDFS is slow to close, and three passes are not always enough.
                        "--retries=10",
                        "--" + backend + "-host=" + server.getHost(),
                        "--" + backend + "-port=" + server.getPort(),
                        "--" + backend + "-user=" + account.get("username"),
                        backend.equals("sftp")
                                ? "--sftp-key-file=" + account.get("private-key")
                                : "--ftp-pass=" + obscuredPassword(rclone),
                        "--hdfs-namenode=" + copy.toUri().getAuthority(),
                        "--hdfs-username=" + System.getProperty("user.name"),
                        ":" + backend + ":" + data.folder(),
                        ":hdfs:" + copy.toUri().getPath())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        return Report.time(() -> assertThat(command.start().waitFor())
                .as("rclone's exit code; see %s", log)
                .isZero());
    }

    private String obscuredPassword(String rclone) throws IOException {
        Process obscure = new ProcessBuilder(rclone, "obscure", account.get("password")).start();
        return new String(obscure.getInputStream().readAllBytes(), UTF_8).strip();
    }

    /** The floor under every tool: this warm JVM writes the files from the local disk, with no FTP, rename or check. */
    Duration hdfsAlone(IngestData data, Path copy) throws Exception {
        FileSystem fs = copy.getFileSystem(stack.conf());
        ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
        List<Callable<Long>> writes = data.crcs().keySet().stream()
                .<Callable<Long>>map(name -> () -> {
                    try (OutputStream out = fs.create(new Path(copy, name))) {
                        return Files.copy(data.folder().resolve(name), out);
                    }
                })
                .toList();
        try {
            return Report.time(() -> writers.invokeAll(writes).forEach(Futures::getUnchecked));
        } finally {
            writers.shutdown();
        }
    }
}
