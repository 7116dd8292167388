package dev.bobbin.jobtype.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.testing.TestHadoop;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfCheckTest {
    private static final Hadoop HADOOP = TestHadoop.with(Map.of());
    private static final ConfCheck CHECK =
            new ConfCheck(HADOOP, () -> Optional.of(Set.of("spark.executorEnv.STAGE", "spark.plugins", "spark.jars")));
    private static final Tenant USUAL = TestHadoop.tenant(HADOOP);
    private static final Tenant TRUSTED = TestHadoop.tenants(HADOOP, Map.of("bobbin.jars.allow-any-code", "true"))
            .named("default");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spark.sql.shuffle.partitions=50",
                "spark.executor.memoryOverhead=1g",
                "spark.network.timeout=10min",
                "spark.dynamicAllocation.enabled=true",
                "spark.memory.fraction=0.7",
                "spark.sql.autoBroadcastJoinThreshold=-1",
                "spark.sql.files.maxPartitionBytes=128MB",
                "spark.sql.sources.partitionOverwriteMode=dynamic",
                "spark.sql.session.timeZone=Asia/Shanghai",
                "spark.io.compression.codec=zstd",
                "spark.scheduler.mode=FAIR",
                "spark.serializer=org.apache.spark.serializer.KryoSerializer",
                "spark.driver.userClassPathFirst=true",
                "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
                "spark.sql.catalog.lake.type=hive",
                "spark.executor.extraJavaOptions=-XX:+UseG1GC -XX:InitiatingHeapOccupancyPercent=35 -Duser.timezone=UTC",
                "spark.pyspark.python=./environment/bin/python",
                "spark.yarn.appMasterEnv.PYSPARK_PYTHON=python3.11",
                "spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version=2",
                "spark.hadoop.hive.exec.dynamic.partition.mode=nonstrict",
                "spark.acme.input=/raw/a b",
                "spark.master=yarn",
                "spark.submit.deployMode=cluster",
                "spark.yarn.maxAppAttempts=1",
                "spark.executorEnv.STAGE=prod",
                "spark.plugins=com.acme.Plugin",
                "spark.executor.resource.gpu.amount=1"
            })
    void ordinaryTuningAndWhatTheOperatorAllowsPass(String setting) {
        assertThat(check(setting, USUAL)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spark.driver.extraJavaOptions=-javaagent:a.bin",
                "spark.driver.extraJavaOptions=-XX:OnError=1",
                "spark.executor.extraJavaOptions=-Dlog4j.configurationFile=a",
                "spark.driver.defaultJavaOptions=1",
                "spark.driver.extraClassPath=1",
                "spark.executor.extraLibraryPath=/tmp",
                "spark.pyspark.python=/bin/sh",
                "spark.pyspark.driver.python=1",
                "spark.pyspark.python=./data.zip/bin/python",
                "spark.python.daemon.module=1",
                "spark.executorEnv.LD_PRELOAD=1",
                "spark.yarn.appMasterEnv.BASH_ENV=1",
                "spark.executorEnv.STAGE=$(id)",
                "spark.executor.resource.gpu.discoveryScript=1",
                "spark.metrics.conf=1",
                "spark.scheduler.allocation.file=1",
                "spark.sql.hive.metastore.jars=maven",
                "spark.local.dir=/etc",
                "spark.authenticate=false",
                "spark.ui.view.acls=*",
                "spark.authenticate.secret.file=/etc/bobbin/tokens/admin",
                "spark.hadoop.fs.defaultFS=hdfs://other",
                "spark.hadoop.javax.jdo.option.ConnectionURL=jdbc:derby:a",
                "spark.hadoop.net.topology.script.file.name=/bin/id"
            })
    void whatCouldRunOtherCodeNeedsTheOperatorsTrust(String setting) {
        assertThatThrownBy(() -> check(setting, USUAL))
                .isInstanceOfSatisfying(
                        JobException.class,
                        refusal -> assertThat(refusal.error().code()).isEqualTo(ErrorCode.FORBIDDEN));
        assertThat(check(setting, TRUSTED)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "spark.jars=a.jar, libJars",
        "spark.jars.packages=a:b:1, downloads no packages",
        "spark.files=/etc/passwd, 'files'",
        "spark.kerberos.keytab=/etc/bobbin/kerberos/keytab, delegation tokens",
        "spark.yarn.queue=etl, queue",
        "spark.yarn.maxAppAttempts=2, maxAttempts",
        "spark.master=local, chooses",
        "spark.yarn.tags=bobbin-a-1-1, labels",
        "spark.executorEnv.A.B=1, spelling",
        "spark.sql.shuffle.partitions =1, spelling"
    })
    void whatBobbinDecidesIsRefusedToEverybodyWithTheRemedy(String setting, String remedy) {
        assertThatThrownBy(() -> check(setting, TRUSTED))
                .isInstanceOf(JobException.class)
                .hasMessageContaining(remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spark.executor.memoryOverhead=lots                    | INVALID_REQUEST | must be a size
            spark.network.timeout=2 minutes                       | INVALID_REQUEST | must be a time
            spark.dynamicAllocation.enabled=yes                   | INVALID_REQUEST | true or false
            spark.executor.extraJavaOptions=-Xss4m -Xmx2g         | INVALID_REQUEST | executorMemory
            spark.driver.extraJavaOptions=-Xmx2g                  | INVALID_REQUEST | driverMemory
            spark.driver.extraJavaOptions=-Xss4m -Da=b -Xms1g     | FORBIDDEN       | JVM option '-Da=b'
            spark.executor.extraJavaOptions=-Da=b                 | FORBIDDEN       | Leave it out, or ask
            spark.ssl.enabled=no                                  | FORBIDDEN       | guard
            """)
    void aRefusalNamesTheMistake(String setting, ErrorCode code, String words) {
        assertThatThrownBy(() -> check(setting, USUAL))
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        JobException.class,
                        refusal -> assertThat(refusal.error().code()).isEqualTo(code));
    }

    @Test
    void otherKeysAreLeftToTheCommonCheck() {
        assertThat(check("dfs.replication=2", USUAL)).containsExactly("dfs.replication");
    }

    private static Set<String> check(String setting, Tenant tenant) {
        String[] parts = setting.split("=", 2);
        return CHECK.check(Map.of(parts[0], parts[1]), tenant);
    }
}
