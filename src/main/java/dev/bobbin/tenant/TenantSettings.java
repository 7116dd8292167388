package dev.bobbin.tenant;

import dev.bobbin.model.JobId;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeSet;

/** The teams that share this installation. */
@ConfigMapping(prefix = "bobbin")
public interface TenantSettings {
    Map<String, Team> tenants();

    /** Whether the shared request topic, and callers with no tenant's role, are still served once there are tenants. */
    @WithDefault("false")
    boolean sharedRequests();

    /** One tenant. A list that is left out grants nothing, except that of queues. */
    interface Team {
        Optional<String> requestTopic();

        Optional<String> resultTopic();

        Optional<String> eventTopic();

        Optional<String> deadLetterTopic();

        /** Those that its requests may name in {@code kafka_replyTopic}, where {@code *} stands for any characters. */
        Optional<List<String>> replyTopics();

        /** The Hadoop user that the service impersonates; by default the service's own. */
        Optional<String> runAs();

        /** The first is for requests that name none; by default only the service's queue. */
        Optional<List<String>> queues();

        Optional<List<String>> paths();

        Optional<List<String>> jars();

        /** Whether its drivers may be told to load code from outside {@link #jars()}. */
        @WithDefault("false")
        boolean allowAnyCode();

        Optional<List<String>> servers();

        /** By default an equal share of {@code bobbin.max-running}. */
        OptionalInt maxRunning();

        /** The role that makes a REST caller one of the team; by default the tenant's name. */
        Optional<String> role();
    }

    /** The tenants whose requests are taken. */
    default SortedSet<String> served() {
        SortedSet<String> names = new TreeSet<>(tenants().keySet());
        if (names.isEmpty() || sharedRequests()) {
            names.add(JobId.DEFAULT_TENANT);
        }
        return names;
    }

    static String setting(String tenant, String name) {
        return "bobbin.tenants." + tenant + "." + name;
    }
}
