package dev.bobbin.engine.application;

import com.google.common.collect.Maps;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.security.JobAccess;
import dev.bobbin.engine.Engine;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.launcher.DriverOutput;
import dev.bobbin.engine.launcher.RunOnceMarker;
import dev.bobbin.engine.logs.ContainerLog;
import dev.bobbin.engine.logs.LogSource;
import dev.bobbin.engine.yarn.FolderFiles;
import dev.bobbin.engine.yarn.TaggedApplications;
import dev.bobbin.engine.yarn.YarnApplication;
import dev.bobbin.engine.yarn.YarnConclusion;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.DriverReport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;

/** Runs a YARN application whose master is a user's driver. It keeps nothing in memory, so any replica can carry on. */
public final class ApplicationEngine implements Engine<Work.Application> {
    private final TaggedApplications applications;

    public ApplicationEngine(TaggedApplications applications) {
        this.applications = applications;
    }

    @Override
    public String stage(Work.Application work, AttemptContext attempt) throws IOException {
        ApplicationSubmissionContext submission = work.submission();
        ContainerLaunchContext master = submission.getAMContainerSpec();
        ApplicationId id = attempt.cluster().yarn().reserveId();
        master.setCommands(master.getCommands().stream()
                .map(word -> word.replace("{{APP_ID}}", id.toString()))
                .toList());
        master.setApplicationACLs(Map.copyOf(Maps.transformValues(master.getApplicationACLs(), acl -> {
            // The watcher acts as the service's user, whoever owns the application.
            AccessControlList users = new AccessControlList(acl);
            users.addUser(Hadoop.serviceUser());
            return users.getAclString();
        })));
        master.setTokens(tokens(work, attempt));
        submission.setAMContainerSpec(master);
        submission.setApplicationId(id);
        submission.setQueue(attempt.job().request().queue());
        submission.setApplicationTags(
                Set.copyOf(applications.tagsOf(attempt.job().attemptKey())));
        submission.setMaxAppAttempts(1);
        new FolderFiles(attempt.folder()).saveSubmission(submission);
        return id.toString();
    }

    @Override
    public void submit(Launch launch, AttemptContext attempt) throws IOException {
        application(launch, attempt).submit();
    }

    @Override
    public Conclusion conclude(Launch launch, RunStatus end, AttemptContext attempt) throws IOException {
        // YARN's account of it, as of any application that is not MapReduce.
        Conclusion inYarn =
                new YarnConclusion(new FolderFiles(attempt.folder()), attempt.job()).ofAnyKind(launch.handle(), end);
        if (end.state() != RunStatus.State.SUCCEEDED) {
            application(launch, attempt).stop();
        }
        AttemptFolder folder = attempt.folder();
        Conclusion ended = MasterConclusion.of(
                end, inYarn.failure(), folder.fieldsOf(DriverReport.FILE), () -> RunOnceMarker.callOff(folder));
        return new Conclusion(DriverOutput.addTo(ended.outcome(), folder), ended.failure());
    }

    @Override
    public Failure unconcluded(Failure cause) {
        return RunOnceMarker.unconcluded(cause);
    }

    @Override
    public Outcome stop(Launch launch, AttemptContext attempt) throws IOException {
        application(launch, attempt).stop();
        return DriverOutput.addIfReadable(Outcome.NONE, attempt.folder());
    }

    @Override
    public LogSource output(Launch launch, AttemptContext attempt) {
        LogSource inContainer =
                ContainerLog.ofMaster(attempt.cluster(), launch.handle(), DriverReport.OUTPUT_IN_A_MASTER);
        return new DriverOutput(attempt.folder(), attempt.job().outcome(), Optional.of(inContainer));
    }

    private static ByteBuffer tokens(Work.Application work, AttemptContext attempt) throws IOException {
        List<Location> used = new ArrayList<>(work.fileSystems());
        used.add(attempt.cluster().hadoop().defaultFileSystem());
        used.add(Location.of(attempt.folder().path()));
        Credentials tokens = new Credentials();
        JobAccess.addTokens(tokens, attempt.conf(), used);
        DataOutputBuffer bytes = new DataOutputBuffer();
        tokens.writeTokenStorageToStream(bytes);
        return ByteBuffer.wrap(Arrays.copyOf(bytes.getData(), bytes.getLength()));
    }

    private YarnApplication application(Launch launch, AttemptContext attempt) {
        return new YarnApplication(launch.handle(), attempt.job(), applications, new FolderFiles(attempt.folder()));
    }
}
