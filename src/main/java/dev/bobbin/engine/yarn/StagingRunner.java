package dev.bobbin.engine.yarn;

import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.jobtype.MasterClass;
import dev.bobbin.jobtype.Work;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.YARNRunner;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;

/** Hadoop's YARN client up to the moment of submission, which it saves in the attempt's folder for any replica. */
final class StagingRunner extends YARNRunner {
    /** The part of an attempt's folder without which its application cannot start. */
    static final String STAGING = Work.Application.STAGING;

    static final String SUBMISSION = STAGING + "/submission";

    private final Configuration conf;
    private final ApplicationId id;
    private final AttemptFolder folder;

    StagingRunner(Configuration jobConf, ResourceManager yarn, ApplicationId id, AttemptFolder folder)
            throws IOException {
        super(jobConf, yarn.client());
        this.conf = jobConf;
        this.id = id;
        this.folder = folder;
        jobConf.set(MRJobConfig.MR_AM_STAGING_DIR, folder.resolve(STAGING).toString());
    }

    @Override
    public JobID getNewJobID() {
        return TypeConverter.fromYarn(id);
    }

    @Override
    public String getStagingAreaDir() throws IOException {
        return MRApps.getStagingAreaDir(
                        conf, UserGroupInformation.getCurrentUser().getShortUserName())
                .toString();
    }

    @Override
    public String getSystemDir() {
        return new Path(folder.path(), STAGING).toString();
    }

    @Override
    public JobStatus submitJob(JobID jobId, String submitFolder, Credentials credentials) throws IOException {
        ApplicationSubmissionContext submission = createApplicationSubmissionContext(conf, submitFolder, credentials);
        submission.setApplicationId(id);
        MasterClass.applyTo(submission.getAMContainerSpec(), conf);
        new FolderFiles(folder).saveSubmission(submission);
        return new JobStatus();
    }
}
