package dev.bobbin.jobtype.wordcount.counting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.jobtype.Work;
import dev.bobbin.tasks.text.read.Section;
import dev.bobbin.tasks.wordcount.SectionInputFormat;
import dev.bobbin.tasks.wordcount.SectionSplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.mapreduce.InputSplit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans only: nothing runs. */
class JobShapeTest {
    private static final long MB = 1 << 20;
    private static final long BLOCK = 128 * MB;

    @TempDir
    java.nio.file.Path folder;

    private final Map<String, List<String>> replicas = new HashMap<>();
    private final Random random = new Random(1);

    @Test
    void aTerabyteSpreadsEvenlyOverAHundredNodesThatHoldItsBlocks() throws Exception {
        CountRun run = onYarn();
        for (int file = 0; file < 64; file++) {
            run.input("log" + file, located("log" + file, 16_384 * MB));
        }

        CountRun.Planned planned = run.plan();

        Map<String, Long> bytesByHost = new HashMap<>();
        Set<String> seen = new HashSet<>();
        List<SectionSplit> splits = splits(planned);
        for (SectionSplit split : splits) {
            assertThat(split.getLength()).isLessThanOrEqualTo(1024 * MB);
            bytesByHost.merge(split.getLocations()[0], split.getLength(), Long::sum);
            for (Section section : split.sections()) {
                assertThat(seen.add(section.file().name() + "@" + section.start()))
                        .isTrue();
                assertThat(replicas.get(section.file().name() + "@" + section.start() / BLOCK))
                        .containsAnyOf(split.getLocations());
            }
        }
        assertThat(splits).hasSizeBetween(1024, 1200);
        assertThat(bytesByHost).hasSize(100);
        assertThat(bytesByHost.values().stream().mapToLong(Long::longValue).sum())
                .isEqualTo(MB * MB);
        assertThat(bytesByHost.values()).allSatisfy(bytes -> assertThat(bytes).isBetween(9000 * MB, 12_000 * MB));
        assertThat(planned.job().getNumReduceTasks()).isEqualTo(256);
        assertThat(planned.job().getConfiguration().get("mapreduce.job.ubertask.enable"))
                .isEqualTo("false");
        assertThat(planned.job().getConfiguration().get("mapreduce.map.cpu.vcores"))
                .isEqualTo("2");
    }

    @Test
    void aGigabyteRunsInTheMasterOnAsManyCoresAsTheClusterGrants() throws Exception {
        Configuration cluster = new Configuration();
        cluster.set("yarn.scheduler.maximum-allocation-vcores", "3");
        cluster.set("mapreduce.map.memory.mb", "4096");

        CountRun.Planned planned = new CountRun(folder)
                .onYarn(cluster)
                .input("log", located("log", 1024 * MB))
                .plan();

        assertThat(splits(planned)).hasSize(1);
        assertThat(planned.job().getNumReduceTasks()).isZero();
        assertThat(planned.plan().shortLived()).isFalse();
        assertThat(planned.job().getConfiguration().getPropsWithPrefix(""))
                .containsEntry("mapreduce.job.ubertask.enable", "true")
                .containsEntry("mapreduce.map.memory.mb", "1536")
                .containsEntry("mapreduce.map.cpu.vcores", "3")
                .containsEntry("yarn.app.mapreduce.am.resource.cpu-vcores", "3");
    }

    @Test
    void aSmallCountAsksForOneCoreAndNoLibrary() throws Exception {
        CountRun.Planned planned = onYarn().input("log", located("log", MB)).plan();

        assertThat(planned.plan()).isEqualTo(new Work.MapReduce(planned.job(), Set.of(), true));
        assertThat(planned.job().getConfiguration().get("yarn.app.mapreduce.am.resource.cpu-vcores"))
                .isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource({"5000, 10000, true", "5000, 100000, false", "30000, 100, false"})
    void aFewThousandSmallFilesDoNotRepayTheOptimisingCompiler(int files, long size, boolean shortLived)
            throws Exception {
        CountRun run = onYarn().setting("single-container-mb", 8192);
        for (int file = 0; file < files; file++) {
            run.input("f" + file, located("f" + file, size));
        }

        assertThat(run.plan().plan().shortLived()).isEqualTo(shortLived);
    }

    @Test
    void onlyACountOfSecondsGoesWithoutTheMastersWebPages() throws Exception {
        assertThat(masterOf(onYarn(), "a.gz", MB)).isEqualTo("HeadlessMaster");
        assertThat(masterOf(onYarn(), "a.gz", 4096 * MB)).isEqualTo("MRAppMaster");
        assertThat(masterOf(onYarn().setting("headless-master", false), "a", MB))
                .isEqualTo("MRAppMaster");
    }

    @Test
    void theRequestsOwnMemoryAndCoresAreWhatTheTaskGets() throws Exception {
        CountRun run = onYarn().conf("mapreduce.map.memory.mb", 6000).conf("mapreduce.map.cpu.vcores", 1);

        Configuration conf =
                run.input("log", located("log", 1024 * MB)).plan().job().getConfiguration();

        assertThat(conf.get("yarn.app.mapreduce.am.resource.mb")).isEqualTo("6000");
        assertThat(conf.get("yarn.app.mapreduce.am.command-opts").strip()).isEqualTo("-Xmx4000m");
        assertThat(conf.get("yarn.app.mapreduce.am.resource.cpu-vcores")).isEqualTo("1");
    }

    @Test
    void aFewHundredMegabytesOfGzipDoNotRepayMoreContainers() throws Exception {
        CountRun run = onYarn();
        for (int file = 0; file < 8; file++) {
            run.input(file + ".gz", located(file + ".gz", 40 * MB));
        }

        assertThat(splits(run.plan())).hasSize(1);
    }

    @Test
    void gzipIsNeverCutAndBzip2Is() throws Exception {
        assertThat(splits(onYarn().input("a.gz", located("a.gz", 4096 * MB)).plan()))
                .singleElement()
                .satisfies(split -> assertThat(split.sections()).hasSize(1));
        assertThat(splits(onYarn().input("a.bz2", located("a.bz2", 4096 * MB)).plan()))
                .hasSizeGreaterThan(32);
    }

    @Test
    void aHundredThousandSmallFilesShareAFewTasksAndStayOutOfTheJobsConfiguration() throws Exception {
        CountRun run = onYarn();
        for (int file = 0; file < 100_000; file++) {
            run.input(
                    "f" + file,
                    new FileStatus(2000, false, 1, BLOCK, 0, new org.apache.hadoop.fs.Path("file:/f" + file)));
        }
        CountRun.Planned planned = run.plan();

        assertThat(splits(planned)).hasSizeBetween(2, 30);
        assertThat(planned.job()
                        .getConfiguration()
                        .getPropsWithPrefix("bobbin.")
                        .toString())
                .hasSizeLessThan(2000);
    }

    private String masterOf(CountRun run, String name, long size) throws IOException {
        Configuration conf = run.input(name, located(name, size)).plan().job().getConfiguration();
        return conf.get("bobbin.master.class", "MRAppMaster").replaceFirst(".*\\.", "");
    }

    private CountRun onYarn() throws IOException {
        return new CountRun(folder).onYarn(new Configuration());
    }

    private static List<SectionSplit> splits(CountRun.Planned planned) throws IOException {
        List<InputSplit> splits = new SectionInputFormat().getSplits(planned.job());
        return splits.stream().map(SectionSplit.class::cast).toList();
    }

    private FileStatus located(String name, long size) throws IOException {
        List<BlockLocation> blocks = new ArrayList<>();
        for (long offset = 0; offset < size; offset += BLOCK) {
            List<String> hosts = random.ints(0, 100)
                    .distinct()
                    .limit(3)
                    .mapToObj(node -> "node" + node)
                    .toList();
            replicas.put(name + "@" + offset / BLOCK, hosts);
            blocks.add(new BlockLocation(null, hosts.toArray(String[]::new), offset, Math.min(BLOCK, size - offset)));
        }
        FileStatus file = new FileStatus(size, false, 3, BLOCK, 0, new org.apache.hadoop.fs.Path("file:/" + name));
        return new LocatedFileStatus(file, blocks.toArray(BlockLocation[]::new));
    }
}
