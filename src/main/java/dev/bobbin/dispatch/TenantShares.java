package dev.bobbin.dispatch;

import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.state.Limits;
import dev.bobbin.tenant.TenantSettings;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;

/** How much of its share of the dispatcher's memory each tenant uses. */
@Singleton
public final class TenantShares {
    private static final Logger LOG = Logger.getLogger(TenantShares.class);
    private static final double ROOM_AGAIN = 0.9;

    /** {@code used} is 1 when the share is full. */
    public record Share(String tenant, String setting, double used) {}

    private final LedgerView view;
    private final Limits limits;
    private final List<String> tenants;
    private final Set<String> full = new HashSet<>();

    TenantShares(LedgerView view, DispatchSettings settings, TenantSettings tenants) {
        this.view = view;
        this.limits = settings.limits(tenants);
        this.tenants = List.copyOf(tenants.served());
    }

    public List<Share> all() {
        List<Share> all = new ArrayList<>();
        for (String tenant : tenants) {
            limits.usage(view.backlogOf(tenant), view.jobs().rememberedBytes(tenant))
                    .forEach((setting, used) -> all.add(new Share(tenant, setting, used)));
        }
        return all;
    }

    /** Once when a share fills, and once when it has clearly got room again. */
    synchronized void logChanges() {
        for (Share share : all()) {
            String name = "The share of bobbin." + share.setting + " for tenant " + share.tenant;
            if (share.used >= 1 && full.add(name)) {
                LOG.warnf("%s is full. Its new jobs wait in their topic or are refused until there is room.", name);
            } else if (share.used < ROOM_AGAIN && full.remove(name)) {
                LOG.infof("%s has room again.", name);
            }
        }
    }
}
