package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.ServerFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Engines that count words in one warm process, cut at whitespace as Hadoop's example cuts them, and sorted. */
enum SqlPeer {
    /** Reads from HDFS and writes there, with a thread for each core. */
    spark {
        @Override
        String statement(Path input, Path output) {
            return "INSERT OVERWRITE DIRECTORY '%s' USING text %s"
                    .formatted(output, count("explode(split(%s, ' '))", "text.`" + input + "`"));
        }
    },
    /** It cannot read HDFS, so it gets a copy on the local disk, outside its time. */
    duckdb {
        @Override
        String statement(Path input, Path output) {
            String lines =
                    "read_csv('%s/*', columns = {'value': 'VARCHAR'}, auto_detect = false, strict_mode = false, %s)"
                            .formatted(input.toUri().getPath(), RAW_LINES);
            return "COPY (%s) TO '%s/part-0' (%s)"
                    .formatted(
                            count("unnest(string_split(%s, ' '))", lines),
                            output.toUri().getPath(),
                            RAW_LINES.replace(" =", ""));
        }
    };

    private static final String RAW_LINES = "header = false, delim = '\1', quote = '', escape = ''";

    /** The median time after one run to warm up, and where the output is. */
    record Measured(Duration time, Path output) {}

    abstract String statement(Path input, Path output);

    /** Spark writes below {@code outputs}, and is given the Hadoop settings. */
    Measured measure(Stack stack, Path stored, Path outputs, Map<String, String> hadoop, int runs) throws IOException {
        java.nio.file.Path folder = ServerFiles.newFolder(name());
        Path input = stored;
        Path output = new Path(outputs, name() + "-" + UUID.randomUUID());
        java.nio.file.Path copy = Files.createDirectory(folder.resolve("input"));
        if (this == duckdb) {
            input = new Path(copy.toUri());
            output = new Path(folder.toUri());
            FileSystem fs = stack.fileSystem();
            for (FileStatus file : fs.listStatus(stored)) {
                try (InputStream in = fs.open(file.getPath())) {
                    Files.copy(in, copy.resolve(file.getPath().getName()));
                }
            }
        }
        JavaProcess.Builder command = command();
        hadoop.forEach((key, value) -> command.jvmOptions("-Dspark.hadoop." + key + "=" + value));
        try (JavaProcess process = command.args(name(), statement(input, output), String.valueOf(runs + 1))
                .start(folder.resolve("log"))) {
            assertThat(process.awaitExit(Duration.ofHours(6)))
                    .as("%s's exit code; see %s", this, folder)
                    .isZero();
            List<Duration> times = process.output()
                    .lines()
                    .filter(line -> line.startsWith(SqlCount.TIME))
                    .skip(1)
                    .map(line -> Duration.ofNanos(Long.parseLong(line.substring(SqlCount.TIME.length()))))
                    .toList();
            return new Measured(Report.median(times), output);
        } finally {
            MoreFiles.deleteRecursively(copy);
        }
    }

    private JavaProcess.Builder command() throws IOException {
        String classpath = "target/test-classes" + File.pathSeparator
                + ServerFiles.jars(name()).resolve("*");
        return JavaProcess.mainClass(classpath, SqlCount.class.getName())
                .env("SPARK_LOCAL_IP", "127.0.0.1")
                .jvmOptions(
                        "-Xmx4g",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                        "-Dspark.master=local[*]",
                        "-Dspark.ui.enabled=false",
                        "-Dspark.sql.warehouse.dir=" + ServerFiles.newFolder("warehouse"),
                        // The default of 200 is for a cluster.
                        "-Dspark.sql.shuffle.partitions=" + Runtime.getRuntime().availableProcessors());
    }

    /** Splits at one character, so that neither engine needs a regular expression. */
    private static String count(String explode, String lines) {
        return "SELECT concat(word, chr(9), count(*)) FROM (SELECT %s AS word FROM %s) WHERE word <> '' GROUP BY word ORDER BY word"
                .formatted(explode.formatted("replace(replace(value, chr(9), ' '), chr(12), ' ')"), lines);
    }
}
