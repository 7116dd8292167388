package dev.bobbin.metrics;

import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** When each name's job last succeeded. A tenant with too many names loses the stalest, and no other tenant loses any. */
final class LastSuccesses {
    static final int MAX_NAMES_PER_TENANT = 1_000;

    record Success(String tenant, String name, Instant time) {}

    private final Map<String, Map<String, Success>> byTenant = new HashMap<>();

    /** Successes come in the order of the ledger. */
    synchronized void note(Success success) {
        Map<String, Success> byName = byTenant.computeIfAbsent(success.tenant(), tenant -> new LinkedHashMap<>());
        byName.remove(success.name());
        byName.put(success.name(), success);
        if (byName.size() > MAX_NAMES_PER_TENANT) {
            byName.remove(byName.keySet().iterator().next());
        }
    }

    synchronized List<Success> all() {
        return byTenant.values().stream()
                .flatMap(byName -> byName.values().stream())
                .toList();
    }
}
