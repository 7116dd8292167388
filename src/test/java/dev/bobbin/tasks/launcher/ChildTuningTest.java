package dev.bobbin.tasks.launcher;

import static org.apache.hadoop.mapreduce.MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS;
import static org.apache.hadoop.mapreduce.MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS;
import static org.apache.hadoop.mapreduce.MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.app.TaskHeartbeatHandler;
import org.apache.hadoop.yarn.util.SystemClock;
import org.junit.jupiter.api.Test;

class ChildTuningTest {
    private static final String C1 = "-XX:TieredStopAtLevel=1";

    @Test
    void byDefaultOnlyAMasterWithLittleToDoGivesUpPeakSpeed() {
        Configuration few = tuned(false, Map.of(MRJobConfig.NUM_MAPS, "99"));

        assertThat(few.get(MR_AM_ADMIN_COMMAND_OPTS)).contains(C1);
        assertThat(few.get(MAPRED_MAP_ADMIN_JAVA_OPTS)).isNull();
        assertThat(few.get(MAPRED_REDUCE_ADMIN_JAVA_OPTS)).isNull();
        assertThat(tuned(false, Map.of(MRJobConfig.NUM_MAPS, "100")).get(MR_AM_ADMIN_COMMAND_OPTS))
                .isNull();
        assertThat(tuned(false, Map.of(MRJobConfig.JOB_UBERTASK_ENABLE, "true")).get(MR_AM_ADMIN_COMMAND_OPTS))
                .isNull();
    }

    @Test
    void aSmallJobsJvmsStartQuicklyAndKeepTheOptionsThatTheyWereGiven() {
        Configuration conf = tuned(
                true,
                Map.of(
                        MRJobConfig.JOB_UBERTASK_ENABLE,
                        "true",
                        MR_AM_ADMIN_COMMAND_OPTS,
                        "-XX:TieredStopAtLevel=4",
                        MRJobConfig.REDUCE_JAVA_OPTS,
                        "-XX:+UseG1GC"));

        assertThat(conf.get(MR_AM_ADMIN_COMMAND_OPTS)).isEqualTo(C1 + " -XX:+UseSerialGC -XX:TieredStopAtLevel=4");
        assertThat(conf.get(MAPRED_MAP_ADMIN_JAVA_OPTS))
                .isEqualTo(C1 + " -XX:+UseSerialGC " + MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS);
        assertThat(conf.get(MAPRED_REDUCE_ADMIN_JAVA_OPTS)).contains(C1).doesNotContain("GC");
    }

    private static Configuration tuned(boolean small, Map<String, String> settings) {
        Configuration conf = new Configuration(false);
        settings.forEach(conf::set);
        ChildTuning tuning = new ChildTuning(new Configuration(false), small);
        tuning.tuneTasks(conf);
        tuning.tuneMaster(conf);
        return conf;
    }

    @Test
    void aTimeoutOfZeroStaysOffInHadoopsMaster() {
        Configuration job = new Configuration(false);
        job.setLong(MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, 1_000);
        job.setLong(MRJobConfig.TASK_TIMEOUT, 0);

        new ChildTuning(new Configuration(false), false).tuneTasks(job);

        TaskHeartbeatHandler master = new TaskHeartbeatHandler(null, SystemClock.getInstance(), 1);
        master.init(job);
        assertThat(Duration.ofMillis(master.getTaskTimeOut())).isGreaterThan(Duration.ofDays(7));
    }
}
