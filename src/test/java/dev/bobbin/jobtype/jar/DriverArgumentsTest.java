package dev.bobbin.jobtype.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.tenant.Tenants;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.GenericOptionsParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Arguments are written with {@code |} between them. Nothing here reaches a file system. */
class DriverArgumentsTest {
    private static final Hadoop HADOOP = TestHadoop.with(Map.of(
            "fs.defaultFS", "hdfs://127.0.0.1:21001",
            "fs.s3a.endpoint", "http://127.0.0.1:21002",
            "mapreduce.admin.map.child.java.opts", "-Dhdp.version=${hdp.version}"));
    private static final Tenants TENANTS = TestHadoop.tenants(
            HADOOP,
            Map.of(
                    "bobbin.tenants.red.jars", "/apps,s3a://apps,file:///opt/apps",
                    "bobbin.tenants.red.paths", "/data",
                    "bobbin.tenants.red.queues", "etl",
                    "bobbin.tenants.free.allow-any-code", "true"));

    private final DriverArguments arguments =
            new DriverArguments(HADOOP, () -> Optional.of(Set.of("mapreduce.reduce.env")));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Dmapreduce.job.reduces=4|-D|mapred.reduce.tasks=4|-Dio.sort.mb=200|-Ddfs.blocksize=256m|/raw|/clean",
                "-Dmy.key=v|-Dmy.mapper.class=com.acme.Mapper|-Dhbase.zookeeper.quorum=a,b|-Dflag|-Debug|-D",
                "-Dhadoop.security.credential.provider.path=jceks://hdfs/keys.jceks",
                "-Dmapreduce.job.name=May's run|-Dmapred.job.name=x|-Dmapreduce.job.queuename=etl",
                "-Dmapreduce.map.java.opts=-Xmx2g -XX:+UseG1GC|-Dmapreduce.map.log.level=DEBUG",
                "-Dmapreduce.map.output.compress.codec=org.apache.hadoop.io.compress.SnappyCodec",
                "-Dmapreduce.input.fileinputformat.input.dir.recursive=true|-Dmapreduce.job.user.classpath.first=true",
                "-Dfs.s3a.endpoint=http://127.0.0.1:21003|-Dfs.s3a.path.style.access=true",
                "-Dmapreduce.reduce.env=TZ=UTC",
                "-libjars|hdfs:///apps/a.jar,s3a://apps/lib/*,/opt/apps/b.jar,*",
                "-files|hdfs:///data/words.txt,hdfs:///data/a#b.txt,hdfs:///apps/libz.so|-archives|hdfs:///data/a.zip",
                "-archives|hdfs:///apps/a.zip#com|-conf|/opt/apps/etl.xml",
                "-fs|hdfs://127.0.0.1:21001|-jt|local|--filesystem|/etc|-libjars"
            })
    void ordinaryArgumentsPass(String args) {
        assertThatCode(() -> check(args, "red")).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-libjars|hdfs:///data/a.jar",
                "--libjars=hdfs:///apps/a.jar,hdfs:///data/a.jar",
                "wordcount|--|-libjars|\"hdfs:///data/*",
                "-libjars|/apps/a.jar",
                "-libjars|hdfs:///apps2/a.jar",
                "-libjars|hdfs:///apps/%2e%2e/data/a.jar",
                "-libjars|hdfs://127.0.0.1:21004/apps/a.jar",
                "-libjars|../../a.jar",
                "-libjars|.",
                "-libjars|hdfs:///apps/a.jar#$(id)",
                "-libjars|s3a://apps/a.jar|-Dfs.s3a.bucket.apps.endpoint=http://127.0.0.1:21003",
                "-files|hdfs:///other/a.txt",
                "-files|hdfs:///data/a.jar",
                "-files|hdfs:///data/a.txt#a.jar",
                "-files|hdfs:///data/a.txt#META-INF/services/a.b",
                "-files|hdfs:///data/core-site.xml",
                "-files|hdfs:///data/com",
                "-files|hdfs:///data/a.b/com/.",
                "-files|hdfs:///data/*",
                "-archives|hdfs:///data/a.zip#org",
                "-conf|/tmp/a.xml",
                "-conf|hdfs:///apps/a.xml",
                "-conf|/opt/apps#/a.xml",
                "-tokenCacheFile|/tmp/tokens",
                "-fs|hdfs://127.0.0.1:21004",
                "-fs|127.0.0.1:21004",
                "-jt|127.0.0.1:21004",
                "-Dmapreduce.map.java.opts=-Xmx1g -javaagent:a.txt",
                "-Dmapred.map.child.java.opts=-javaagent:a.txt",
                "-Dyarn.app.mapreduce.am.command-opts=-Xmx1g;id",
                "-Dmapreduce.map.env=LD_PRELOAD=a.txt",
                "-Dmapreduce.map.env.LD_PRELOAD=1",
                "-Dmapreduce.reduce.env=${my.key}",
                "-Dmapreduce.map.log.level=INFO -javaagent:a.txt",
                "-Dmapreduce.task.profile.params=-javaagent:a.txt",
                "-Dmapreduce.application.classpath=a.txt",
                "-Dmapreduce.job.jar=1",
                "-Dmapreduce.job.cache.files=hdfs:///data/a.jar",
                "-Dtmpjars=hdfs:///data/a.jar",
                "-Dmapreduce.job.map.class=com.acme.Other",
                "-Dmapred.mapper.class=com.acme.Other",
                "-Dfs.hdfs.impl=com.acme.Other",
                "-Dio.compression.codecs=com.acme.Other",
                "-Dtopology.script.file.name=/tmp/a.sh",
                "-Dhdp.version=1 -javaagent:a.txt",
                "-Dtez.task.launch.cmd-opts=-javaagent:a.txt",
                "-Dmapred.job.queue.name=other"
            })
    void whatGoesRoundTheGrantsNeedsTheOperatorsLeave(String args) {
        assertThatThrownBy(() -> check(args, "red"))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("'args' has", "bobbin.tenants.red.allow-any-code");
        assertThatCode(() -> check(args, "free")).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-D%s", "-D|%s", "--D|%s", "-D=%s", "--D=%s", "-D\"%s\"", "-D|\"%s", "-D \t%s", "-D=\"\n%s"})
    void everySpellingThatHadoopObeysIsChecked(String spelling) throws IOException {
        String args = spelling.formatted("mapreduce.map.env=A=b");
        Configuration conf = new Configuration(false);
        new GenericOptionsParser(conf, args.split("\\|", -1));

        assertThat(conf.get("mapreduce.map.env")).isEqualTo("A=b");
        assertThatThrownBy(() -> check(args, "red")).hasMessageContaining("bobbin.conf.allowed");
    }

    @ParameterizedTest
    @CsvSource({
        "-libjars|./a.txt, a.txt",
        "-libjars|a.zip/lib/*, a.zip",
        "-conf|a.xml, a.xml",
        "-files|a.txt#a.jar, a.txt",
        "-files|a.zip/com, a.zip",
        "-archives|a.zip#com, a.zip",
        "-files|words|-archives|a.zip, ''"
    })
    void anAttachmentThatArgumentsHaveHadoopLoadCountsAsCode(String args, String names) {
        assertThat(String.join(",", check(args, "red").attachmentsUsedAsCode())).isEqualTo(names);
    }

    @Test
    void theDefaultTenantHasASettingOfItsOwn() {
        List<String> args = List.of("-Dmapreduce.map.env=A=b");
        Tenants lifted = TestHadoop.tenants(
                HADOOP, Map.of("bobbin.jars.allow-any-code", "true", "bobbin.tenants.red.jars", "/apps"));

        assertThatThrownBy(() -> arguments.check(args, TENANTS.named(JobId.DEFAULT_TENANT)))
                .hasMessageContaining("bobbin.jars.allow-any-code");
        assertThatCode(() -> arguments.check(args, lifted.named(JobId.DEFAULT_TENANT)))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> arguments.check(args, lifted.named("red"))).isInstanceOf(JobException.class);
    }

    private ArgumentFiles check(String args, String tenant) {
        return arguments.check(List.of(args.split("\\|", -1)), TENANTS.named(tenant));
    }
}
