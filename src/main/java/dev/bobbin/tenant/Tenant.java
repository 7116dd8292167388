package dev.bobbin.tenant;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one team's jobs may use. Refusals are {@link JobException}s, and name nothing of another team's.
 *
 * @param runAs empty for the service's own Hadoop user
 * @param queues empty if any may be used
 * @param servers empty if any may be used
 * @param mayRunAnyCode whether a driver's arguments and attachments may bring in code from anywhere
 */
public record Tenant(
        String name,
        Optional<String> runAs,
        String usualQueue,
        String launcherQueue,
        Optional<List<String>> queues,
        Optional<List<String>> servers,
        PathGrants paths,
        boolean mayRunAnyCode) {

    public String admitQueue(@Nullable String asked) {
        String queue = requireNonNullElse(asked, usualQueue);
        check(queue, queues, "queues");
        return queue;
    }

    public void checkServer(String server) {
        check(server, servers, "servers");
    }

    /** As the service's user, one team's code could read every other team's working files. */
    public void checkMayRunCodeOnCluster() {
        if (runAs.isEmpty() && !name.equals(JobId.DEFAULT_TENANT)) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "A tenant's jars need a Hadoop user of its own. Ask the operator to set "
                            + TenantSettings.setting(name, "run-as") + ".");
        }
    }

    public String anyCodeSetting() {
        return name.equals(JobId.DEFAULT_TENANT)
                ? "bobbin.jars.allow-any-code"
                : TenantSettings.setting(name, "allow-any-code");
    }

    private void check(String asked, Optional<List<String>> granted, String kind) {
        if (granted.isPresent() && !granted.get().contains(asked)) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    Texts.quote(asked) + " is not among this tenant's " + kind + " " + granted.get()
                            + ". Use one of those, or ask the operator to extend " + TenantSettings.setting(name, kind)
                            + ".");
        }
    }
}
