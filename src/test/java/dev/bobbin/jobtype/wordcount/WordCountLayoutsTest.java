package dev.bobbin.jobtype.wordcount;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import org.junit.jupiter.api.Test;

/** Where each {@code outputLayout} puts a result, and what it may replace. */
class WordCountLayoutsTest extends WordCountCase {
    @Test
    void givesTwoJobsOfOneSecondAFolderEach() throws Exception {
        run("'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'daily'");
        run("'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'daily', 'minCount': 2");

        assertThat(folder.resolve("out/dt=2024-05-21/20240521_003022_job-1/part-r-00000"))
                .hasContent("a\t1\nb\t2\n");
        assertThat(folder.resolve("out/dt=2024-05-21/20240521_003022_job-2/part-r-00000"))
                .hasContent("b\t2\n");
    }

    @Test
    void aTableHasOneResultForEachDayAndHadoopReadsItAsItIs() throws Exception {
        String table = "'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'table'";
        assertThat(run(table).outputPath()).isEqualTo("file://" + folder + "/out/dt=2024-05-21");
        run(table + ", 'day': '2024-05-19'");
        write("in/a.txt", "c");
        run(table + ", 'day': '2024-05-21'");

        assertThat(folder.resolve("out").toFile().list()).containsExactlyInAnyOrder("dt=2024-05-19", "dt=2024-05-21");
        assertThat(rowsOf("out/dt=2024-05-21")).containsExactly("c\t1");
        assertThat(rowsOf("out/dt=*")).containsExactlyInAnyOrder("a\t1", "b\t2", "c\t1");
    }

    @Test
    void aRerunOnALaterDayReplacesTheDayOfTheFirstRun() throws Exception {
        String table = "'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'table'";
        String first = run(table).outputPath();
        for (int day = 1; day <= 2; day++) {
            submitted = SUBMITTED.plus(Duration.ofDays(day));
            rerunOf = new JobId("job-" + day);
            assertThat(run(table).outputPath()).isEqualTo(first);
        }
        earlier.forget(new JobId("job-1"));
        assertRefused(ErrorCode.INVALID_REQUEST, () -> run(table)).hasMessageContaining("with the day");
    }

    @Test
    void aCountOfNothingEmptiesADayOnlyIfAskedTo() throws Exception {
        String table = "'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'table'";
        run(table);

        assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> run(table + ", 'include': ['*.lgo']"));
        assertThat(rowsOf("out/dt=*")).containsExactly("a\t1", "b\t2");

        run(table + ", 'include': ['*.lgo'], 'overwrite': true");
        assertThat(folder.resolve("out/dt=2024-05-21/part-r-00000")).isEmptyFile();
    }

    @Test
    void aTableAndDailyFoldersDoNotMix() throws Exception {
        String job = "'inputPaths': ['@/in'], 'outputPath': '@/out', ";
        assertThat(run(job + "'outputLayout': 'daily', 'day': '2024-01-01'").outputPath())
                .endsWith("/out/dt=2024-01-01/20240521_003022_job-1");
        assertRefused(ErrorCode.OUTPUT_EXISTS, () -> run(job + "'outputLayout': 'table', 'day': '2024-01-01'"))
                .hasMessageContaining("Keep to their outputLayout");
        run(job + "'outputLayout': 'table'");
        assertRefused(ErrorCode.OUTPUT_EXISTS, () -> run(job + "'outputLayout': 'daily'"));
    }

    @Test
    void jobsForOneDayOfATableTakeTurnsAndOtherDaysDoNotWait() throws IOException {
        String table = "'inputFrom': 'pull', 'outputPath': '@/out', 'outputLayout': 'table', 'day': ";
        List<Object> claims = new ArrayList<>();
        for (String day : List.of("'2024-01-01'", "' 2024-01-01'", "'2024-01-02'")) {
            claims.add(type.claim(admit(json(table + day)), tenant, Map.of()).orElseThrow());
        }
        assertThat(claims.get(0)).isEqualTo(claims.get(1)).isNotEqualTo(claims.get(2));
    }

    @Test
    void replacesAnExactFolderOnlyWhenAskedAndOnlyIfItIsAResult() throws Exception {
        String exact = "'inputPaths': ['@/in'], 'outputLayout': 'exact', ";
        run(exact + "'outputPath': '@/out'");
        write("in/a.txt", "c");
        Files.createDirectory(folder.resolve("empty"));

        assertRefused(ErrorCode.OUTPUT_EXISTS, () -> run(exact + "'outputPath': '@/out'"))
                .hasMessageContaining("overwrite");
        for (String taken : List.of("in", "empty", "in/a.txt", "in/a.txt/below")) {
            assertRefused(
                    ErrorCode.OUTPUT_EXISTS, () -> run(exact + "'overwrite': true, 'outputPath': '@/" + taken + "'"));
        }
        assertThat(folder.resolve("out/part-r-00000")).hasContent("a\t1\nb\t2\n");
        run(exact + "'outputPath': '@/out', 'overwrite': true");

        assertThat(folder.resolve("out/part-r-00000")).hasContent("c\t1\n");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "out", "empty");
    }

    /** What a job with Hadoop's default input format is given. */
    private List<String> rowsOf(String input) throws IOException {
        JobConf conf = new JobConf(hadoop.conf());
        org.apache.hadoop.mapred.FileInputFormat.setInputPaths(conf, "file://" + folder + "/" + input);
        TextInputFormat format = new TextInputFormat();
        format.configure(conf);
        List<String> rows = new ArrayList<>();
        for (InputSplit split : format.getSplits(conf, 1)) {
            try (RecordReader<LongWritable, Text> reader = format.getRecordReader(split, conf, Reporter.NULL)) {
                for (Text row = new Text(); reader.next(new LongWritable(), row); ) {
                    rows.add(row.toString());
                }
            }
        }
        return rows;
    }
}
