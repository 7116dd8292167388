package dev.bobbin.engine.yarn;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.state.Account;
import dev.bobbin.model.state.Usage;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationResourceUsageReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** Sums up the reports of an attempt's applications. */
final class Accounts {
    private Accounts() {}

    /**
     * A failed application's own link leads to a history server, which the cluster need not have.
     *
     * @param pageOf the ResourceManager's page of an application
     */
    static Account of(String ownId, List<ApplicationReport> reports, UnaryOperator<String> pageOf) {
        Usage usage = reports.stream().map(Accounts::usageOf).reduce(Usage.NONE, Usage::plus);
        Optional<ApplicationReport> own =
                reports.stream().filter(report -> idOf(report).equals(ownId)).findFirst();
        // A child that was killed is often only the consequence of another's failure.
        Optional<ApplicationReport> failed = reports.stream()
                .filter(report -> !idOf(report).equals(ownId) && hasFailed(report))
                .min(Comparator.comparing((ApplicationReport report) ->
                                report.getFinalApplicationStatus() == FinalApplicationStatus.KILLED)
                        .thenComparing(ApplicationReport::getApplicationId))
                .or(() -> own.filter(Accounts::hasFailed));
        return new Account(
                usage,
                failed.map(report -> pageOf.apply(idOf(report)))
                        .or(() -> own.map(report -> RunStatus.of(report).trackingUrl()))
                        .orElse(null));
    }

    /** YARN shows -1 to a user whom the application's ACL does not let see it. */
    private static Usage usageOf(ApplicationReport report) {
        ApplicationResourceUsageReport used = report.getApplicationResourceUsageReport();
        return used == null
                ? Usage.NONE
                : new Usage(Math.max(0, used.getVcoreSeconds()), Math.max(0, used.getMemorySeconds()));
    }

    private static boolean hasFailed(ApplicationReport report) {
        return report.getFinalApplicationStatus() != FinalApplicationStatus.SUCCEEDED;
    }

    private static String idOf(ApplicationReport report) {
        return report.getApplicationId().toString();
    }
}
