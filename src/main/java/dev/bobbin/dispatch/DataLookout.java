package dev.bobbin.dispatch;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.jobtype.listing.Glob;
import dev.bobbin.jobtype.listing.ListedPath;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.tasks.names.Selection;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** Looks for a path or a glob as a tenant's Hadoop user, under the grants that the tenant has now. */
record DataLookout(Tenants tenants, Users users, Supplier<Configuration> conf) implements DataWatcher.Lookout {
    @Override
    public boolean finds(String tenantName, Location pattern, Runnable beforeEachCall) throws IOException {
        Tenant tenant = tenants.named(tenantName);
        List<ListedPath> matches = users.as(
                tenant.runAs(),
                () -> FileFaults.explain(
                        pattern,
                        ErrorCode.INPUT_NOT_FOUND,
                        () -> Glob.on(pattern, tenant.paths().resolvedRules(), conf.get())
                                .paced(beforeEachCall)
                                .match(pattern)));
        // A wildcard must not take half an upload, such as x.csv._COPYING_, for the data.
        return matches.stream()
                .anyMatch(match -> !Selection.ALL.looksUnfinished(match.shown().name())
                        || Selection.ALL.looksUnfinished(pattern.name()));
    }
}
