package dev.bobbin.tenant;

import static dev.bobbin.model.ErrorCode.FORBIDDEN;
import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.listing.Glob;
import dev.bobbin.model.JobException;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathGrantsTest {
    private static final Hadoop CLUSTER =
            TestHadoop.with(Map.of("fs.defaultFS", "hdfs://nn:8020", "dfs.user.home.dir.prefix", "/home"));
    private static final String HOME = "/home/" + System.getProperty("user.name");

    @TempDir
    Path folder;

    @Test
    void allowsOnlyTheClustersFileSystemByDefault() {
        PathGrants grants = TestHadoop.grants(CLUSTER);

        assertThat(grants.admit("/log/*.log")).hasToString("hdfs://nn:8020/log/*.log");
        for (String text : List.of("file:///data", "s3a://bucket/a", "hdfs://other/log", "hdfs://nn:9000/log")) {
            assertRefused(FORBIDDEN, () -> grants.admit(text)).hasMessageContaining("bobbin.paths.allowed");
        }
        assertRefused(
                FORBIDDEN, () -> TestHadoop.grants(TestHadoop.with(Map.of())).admit("/data"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/data2", "/data/../etc", "/data\\..\\etc", "/dat*", "/", "s3a://bucket2/in", "s3://bucket/inner"
            })
    void refusesLookAlikes(String text) {
        PathGrants grants = TestHadoop.grants(CLUSTER, "/data/", "s3://bucket/in");

        assertThat(grants.admit("s3a://bucket/in/a")).isNotNull();
        assertRefused(FORBIDDEN, () -> grants.admit(text));
    }

    @Test
    void keepsWorkingFoldersOutOfReachUnderEveryName() {
        PathGrants grants = TestHadoop.grants(CLUSTER, List.of("/", "webhdfs://nn:9870"), List.of("/hr"));

        for (String text : List.of(
                ".bobbin",
                HOME + "/.bobbin/attempts",
                "webhdfs://nn:9870" + HOME + "/.bobbin",
                HOME + "/.snapshot/monday/.bobbin",
                "/.reserved/.inodes/16390",
                "/tmp/hadoop-yarn/staging/history",
                "/user/other/.staging/job_1/job.xml",
                "/out/_bobbin-7-1/result",
                "/hr/pay")) {
            assertRefused(FORBIDDEN, () -> grants.admit(text)).hasMessageContaining("working files");
        }
        assertThat(grants.admit(HOME)).isNotNull();
        assertRefused(FORBIDDEN, () -> grants.admitTree(HOME));
    }

    @Test
    void followsLinksBeforeDeciding() throws IOException {
        Path real = Files.createDirectories(folder.toRealPath().resolve("real"));
        Path allowed = Files.createSymbolicLink(folder.resolve("allowed"), real);
        Files.createSymbolicLink(real.resolve("out"), Files.createDirectory(folder.resolve("elsewhere")));
        Files.createSymbolicLink(real.resolve("work"), Files.createDirectory(real.resolve("state")));
        PathGrants grants = TestHadoop.grants(TestHadoop.local(allowed.resolve("state")), allowed.toString());

        assertThat(grants.resolve(grants.admit(allowed + "/new/a"))).isEqualTo(Location.onDisk(real.resolve("new/a")));
        for (String name : List.of("/out/new", "/work")) {
            Location admitted = grants.admit(allowed + name);
            assertRefused(FORBIDDEN, () -> grants.resolve(admitted)).hasMessageContaining("symbolic link");
        }
    }

    @Test
    void takesCodeOnlyFromTheJarPrefixesAndAttachmentsFromEither() {
        PathGrants grants = TestHadoop.grants(CLUSTER, List.of("/data"), List.of("/apps/old"), List.of("/apps"));

        assertThat(grants.admitCode("/apps/etl.jar")).isEqualTo(grants.admitAttachment("/apps/etl.jar"));
        assertThat(grants.admitAttachment("/data/a")).isEqualTo(grants.admit("/data/a"));
        for (String text : List.of("/data/etl.jar", "/apps/../data/etl.jar", "/apps2/etl.jar")) {
            assertRefused(FORBIDDEN, () -> grants.admitCode(text)).hasMessageContaining("bobbin.jars.allowed");
        }
        assertRefused(FORBIDDEN, () -> grants.admitCode("/apps/old/etl.jar"));
        assertRefused(FORBIDDEN, () -> grants.admitAttachment("/other/a"));
        assertRefused(FORBIDDEN, () -> TestHadoop.grants(CLUSTER).admitCode("/apps/etl.jar"));
    }

    @Test
    void letsNoJobWriteWhereJarsAreRunFrom() {
        PathGrants grants =
                TestHadoop.grants(CLUSTER, List.of("/", "webhdfs://nn:9870"), List.of(), List.of("/team/apps"));

        for (String text : List.of("/team/apps", "/team/apps/new", "webhdfs://nn:9870/team/apps")) {
            assertThat(grants.admit(text)).isNotNull();
            assertRefused(FORBIDDEN, () -> grants.admitOutput(text)).hasMessageContaining("bobbin.jars.allowed");
            assertRefused(FORBIDDEN, () -> grants.admitTree(text));
        }
        assertThat(grants.admitOutput("/team")).isNotNull();
        assertThat(grants.admitTree("/team/apps2")).isNotNull();
        assertRefused(FORBIDDEN, () -> grants.admitTree("/team")).hasMessageContaining("bobbin.jars.allowed");
    }

    @Test
    void followsLinksIntoAndOutOfTheJarPrefixes() throws IOException {
        Path apps = Files.createDirectories(folder.resolve("team/apps"));
        Files.createSymbolicLink(folder.resolve("in"), apps);
        Files.createSymbolicLink(folder.resolve("above"), apps.getParent());
        Files.createSymbolicLink(apps.resolve("out.jar"), Files.createFile(folder.resolve("ingested.jar")));
        Files.createFile(apps.resolve("etl.jar"));
        Files.createFile(apps.resolve("exiled.jar"));
        Hadoop hadoop = TestHadoop.with(Map.of());
        PathGrants grants = TestHadoop.grants(
                hadoop, List.of(folder.toString()), List.of(apps + "/exiled.jar"), List.of(apps.toString()));
        Location output = grants.admitOutput(folder + "/in/new");
        Location tree = grants.admitTree(folder + "/above");
        Location link = grants.admitCode(apps + "/out.jar");
        Glob code = Glob.on(link, grants.codeRules(), hadoop.conf());

        assertRefused(FORBIDDEN, () -> grants.resolve(output));
        assertRefused(FORBIDDEN, () -> grants.resolveTree(tree));
        assertRefused(FORBIDDEN, () -> code.match(link));
        assertThat(code.match(grants.admitCode(apps + "/e*.jar")))
                .extracting(entry -> entry.shown().name())
                .containsExactly("etl.jar");
        assertThat(Glob.on(link, grants.attachmentRules(), hadoop.conf()).match(link))
                .hasSize(1);
    }

    @Test
    void admitsExactlyWhatTheJdkPlacesBelowThePrefix() {
        PathGrants grants = TestHadoop.grants(CLUSTER, List.of("/a/b"), List.of("/a/b/a"));
        List<String> names = List.of("a", "a", "b", "b", "b", "bb", "B", "..", ".", "", "%2e%2e", "*", "b ", "...");
        Random random = new Random(7);
        int admitted = 0;
        for (int round = 0; round < 5_000; round++) {
            StringBuilder text = new StringBuilder(random.nextBoolean() ? "/a/b" : "/a");
            for (int i = random.nextInt(6); i > 0; i--) {
                text.append(random.nextInt(4) == 0 ? '\\' : '/').append(names.get(random.nextInt(names.size())));
            }
            Path expected =
                    Path.of("/root" + text.toString().replace('\\', '/')).normalize();
            if (expected.startsWith("/root/a/b") && !expected.startsWith("/root/a/b/a")) {
                assertThat("/root"
                                + grants.admit(text.toString()).toPath().toUri().getPath())
                        .isEqualTo(expected.toString());
                admitted++;
            } else {
                assertThatThrownBy(() -> grants.admit(text.toString()), "%s", text)
                        .isInstanceOf(JobException.class);
            }
        }
        assertThat(admitted).isBetween(1_000, 4_000);
    }
}
