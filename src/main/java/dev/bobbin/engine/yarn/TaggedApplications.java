package dev.bobbin.engine.yarn;

import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.state.AttemptKey;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.api.records.impl.pb.ApplicationSubmissionContextPBImpl;
import org.apache.hadoop.yarn.proto.YarnProtos;

/** One installation's applications in YARN, found by a tag for the installation and another for each attempt. */
public final class TaggedApplications implements YarnCalls {
    private static final Set<YarnApplicationState> ACTIVE = EnumSet.complementOf(
            EnumSet.of(YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED));

    private final ResourceManager yarn;
    private final String installationTag;

    public TaggedApplications(ResourceManager yarn, String installation) {
        this.yarn = yarn;
        this.installationTag = "bobbin-" + installation;
    }

    public List<String> tagsOf(AttemptKey attempt) {
        return List.of(installationTag, tagOf(attempt));
    }

    Optional<AttemptKey> attemptOf(ApplicationReport report) {
        return report.getApplicationTags().stream()
                .filter(tag -> tag.startsWith(installationTag + "-"))
                .flatMap(tag -> AttemptKey.startOf(tag.substring(installationTag.length() + 1)).stream())
                .findFirst();
    }

    /** Of every user. */
    List<ApplicationReport> active() throws IOException {
        return withTag(installationTag, ACTIVE);
    }

    String pageOf(String applicationId) {
        return yarn.web().pageOf(applicationId);
    }

    Optional<ApplicationReport> report(String applicationId) throws IOException {
        return yarn.find(ApplicationId.fromString(applicationId));
    }

    @Override
    public Optional<RunStatus> find(String applicationId) throws IOException {
        return report(applicationId).map(RunStatus::of);
    }

    @Override
    public boolean hasRestartedSince(String applicationId) throws IOException {
        return yarn.reserveId().getClusterTimestamp()
                != ApplicationId.fromString(applicationId).getClusterTimestamp();
    }

    @Override
    public void submit(byte[] submission) throws IOException {
        yarn.call(client -> client.submitApplication(new ApplicationSubmissionContextPBImpl(
                YarnProtos.ApplicationSubmissionContextProto.parseFrom(submission))));
    }

    @Override
    public void kill(String applicationId) throws IOException {
        yarn.kill(ApplicationId.fromString(applicationId), "Its attempt in Bobbin has ended.");
    }

    @Override
    public List<String> activeOf(AttemptKey attempt) throws IOException {
        return ownedBy(attempt, ACTIVE).stream()
                .map(report -> report.getApplicationId().toString())
                .toList();
    }

    public List<ApplicationReport> allOf(AttemptKey attempt) throws IOException {
        return ownedBy(attempt, EnumSet.allOf(YarnApplicationState.class));
    }

    /** The current user's only, since anybody can put any tag on an application. */
    private List<ApplicationReport> ownedBy(AttemptKey attempt, Set<YarnApplicationState> states) throws IOException {
        String user = UserGroupInformation.getCurrentUser().getShortUserName();
        return withTag(tagOf(attempt), states).stream()
                .filter(report -> report.getUser().equals(user))
                .toList();
    }

    private List<ApplicationReport> withTag(String tag, Set<YarnApplicationState> states) throws IOException {
        return yarn.call(client -> client.getApplications(null, EnumSet.copyOf(states), Set.of(tag)));
    }

    private String tagOf(AttemptKey attempt) {
        return installationTag + "-" + attempt;
    }
}
