package dev.bobbin.engine.yarn;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.security.JobAccess;
import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.engine.ChosenRunner;
import dev.bobbin.engine.Engine;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** Runs a MapReduce job as one YARN application. It keeps nothing in memory, so any replica can carry on. */
public final class YarnEngine implements Engine<Work.MapReduce> {
    private final TaggedApplications applications;

    public YarnEngine(TaggedApplications applications) {
        this.applications = applications;
    }

    /** Adds what lets the service find and follow any application that is started from {@code conf}. */
    public void adopt(Configuration conf, AttemptContext attempt) {
        // The watcher acts as the service's user, whoever owns the application.
        Stream.of(MRJobConfig.JOB_ACL_VIEW_JOB, MRJobConfig.JOB_ACL_MODIFY_JOB).forEach(key -> {
            AccessControlList users = new AccessControlList(conf.get(key, " "));
            users.addUser(Hadoop.serviceUser());
            conf.set(key, users.getAclString());
        });
        List<String> tags = new ArrayList<>(conf.getTrimmedStringCollection(MRJobConfig.JOB_TAGS));
        tags.addAll(applications.tagsOf(attempt.job().attemptKey()));
        conf.set(MRJobConfig.JOB_TAGS, String.join(",", tags));
        History.directTo(attempt.folder(), conf);
        MasterTuning.forEveryJob(conf);
    }

    @Override
    public String stage(Work.MapReduce work, AttemptContext attempt) throws IOException {
        Job job = work.job();
        Cluster cluster = attempt.cluster();
        adopt(job.getConfiguration(), attempt);
        MasterTuning.forOwnTasks(job.getConfiguration());
        if (work.shortLived()) {
            MasterTuning.forQuickStart(job.getConfiguration());
        }
        if (work.libraries().contains(TaskLibrary.S3)) {
            MasterTuning.forS3(job.getConfiguration());
        }
        Set<TaskLibrary> libraries = EnumSet.of(TaskLibrary.TASKS);
        libraries.addAll(work.libraries());
        for (TaskLibrary library : libraries) {
            job.addFileToClassPath(cluster.jars().upload(library));
        }
        for (Path jar : cluster.jars().uploadExtra(JobAccess.schemesOf(job))) {
            job.addFileToClassPath(jar);
        }
        ApplicationId id = cluster.yarn().reserveId();
        ChosenRunner.submit(job, new StagingRunner(job.getConfiguration(), cluster.yarn(), id, attempt.folder()));
        return id.toString();
    }

    @Override
    public void submit(Launch launch, AttemptContext attempt) throws IOException {
        application(launch, attempt).submit();
    }

    @Override
    public Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) throws IOException {
        return application(launch, attempt).conclude(end);
    }

    @Override
    public Outcome stop(Launch launch, AttemptContext attempt) throws IOException {
        application(launch, attempt).stop();
        return Outcome.NONE;
    }

    private YarnApplication application(Launch launch, AttemptContext attempt) {
        return new YarnApplication(launch.handle(), attempt.job(), applications, new FolderFiles(attempt.folder()));
    }
}
