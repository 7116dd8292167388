package dev.bobbin.access;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whose jobs a REST caller may reach.
 *
 * @param tenants those that it acts for
 * @param seesAll whether it may also reach any job by its whole id
 * @param mayEdit whether it may change templates
 * @param name its token's name or its OIDC subject; null without authentication
 */
public record Caller(
        List<String> tenants,
        boolean seesAll,
        boolean mayEdit,
        @Nullable String name) {
    public static final String TENANT_HEADER = "Bobbin-Tenant";
    static final String WAYS_TO_CHOOSE = "the " + TENANT_HEADER + " header (--tenant on the command line)";

    public boolean sees(String tenant) {
        return seesAll || tenants.contains(tenant);
    }

    /** The tenant of the jobs that it submits. */
    public String tenant() {
        if (tenants.size() != 1) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "The caller's roles do not single out a tenant. Name one with " + WAYS_TO_CHOOSE
                            + ", or give a job's whole id.");
        }
        return tenants.get(0);
    }

    /** The tenant of the job that an id means. Another tenant's job is refused just as a missing one is. */
    public String tenantOf(String id) {
        String tenant = JobId.tenantNamedBy(id)
                .orElseGet(() -> seesAll && tenants.size() != 1 ? JobId.DEFAULT_TENANT : tenant());
        if (!sees(tenant)) {
            throw new JobException(JobError.jobNotFound(id));
        }
        return tenant;
    }
}
