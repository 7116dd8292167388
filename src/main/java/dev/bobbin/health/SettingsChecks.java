package dev.bobbin.health;

import com.google.common.collect.Streams;
import dev.bobbin.cluster.ExtraJars;
import dev.bobbin.cluster.security.SecretFile;
import dev.bobbin.dispatch.DispatchSettings;
import dev.bobbin.jobtype.Prerequisite;
import dev.bobbin.model.JobException;
import dev.bobbin.notify.Webhooks;
import io.quarkus.arc.All;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.SmallRyeConfig;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Settings that parse, and still cannot be what the operator meant. */
@Singleton
final class SettingsChecks {
    private static final String SUBJECT = "Settings";

    private final DispatchSettings dispatch;
    private final Webhooks webhooks;
    private final SmallRyeConfig config;
    private final List<Prerequisite> prerequisites;

    SettingsChecks(DispatchSettings dispatch, Webhooks webhooks, Config config, @All List<Prerequisite> prerequisites) {
        this.webhooks = webhooks;
        this.prerequisites = prerequisites;
        this.dispatch = dispatch;
        this.config = config.unwrap(SmallRyeConfig.class);
    }

    List<Finding> problems() {
        return Streams.concat(
                        limits(),
                        unsetVariables(),
                        passwordFiles(),
                        webhooks.problems().stream().map(problem -> Finding.problem(SUBJECT, problem)),
                        extraJars(),
                        prerequisites.stream().flatMap(SettingsChecks::installed))
                .toList();
    }

    private static Stream<Finding> installed(Prerequisite prerequisite) {
        String subject = prerequisite.subject();
        try {
            return prerequisite.check().stream()
                    .flatMap(found -> Stream.concat(
                            Stream.of(Finding.ok(subject, found.description())),
                            found.warnings().stream().map(warning -> Finding.warning(subject, warning))));
        } catch (JobException e) {
            return Stream.of(Finding.problem(subject, e.error().message()));
        } catch (IOException e) {
            return Stream.of(Finding.problem(subject, "It cannot be read: " + e + ". Check its permissions."));
        }
    }

    /** No problem, but the operator wants to see that they were found. */
    private static Stream<Finding> extraJars() {
        return Thread.currentThread().getContextClassLoader() instanceof ExtraJars jars
                        && !jars.all().isEmpty()
                ? Stream.of(Finding.ok(
                        "Extra jars",
                        jars.all().stream().map(jars.folder()::relativize).toList() + " in " + jars.folder()))
                : Stream.empty();
    }

    /** As with an unset variable, the start is a better time to learn of it than the night's first pull. */
    private Stream<Finding> passwordFiles() {
        List<Finding> problems = new ArrayList<>();
        for (String name : config.getPropertyNames()) {
            if (name.matches("bobbin\\.servers\\..*\\.pass(word|phrase)-file")) {
                try {
                    config.getOptionalValue(name, String.class)
                            .ifPresent(file -> new SecretFile(name, file).password());
                } catch (SecretFile.Unusable e) {
                    problems.add(Finding.problem(SUBJECT, String.valueOf(e.getMessage())));
                }
            }
        }
        return problems.stream();
    }

    private Stream<Finding> limits() {
        Map<String, Long> values = new TreeMap<>(Map.of(
                "bobbin.max-running",
                (long) dispatch.maxRunning(),
                "bobbin.max-waiting",
                (long) dispatch.maxWaiting(),
                "bobbin.max-waiting-size",
                dispatch.maxWaitingSize().map(MemorySize::asLongValue).orElse(1L),
                "bobbin.max-remembered-size",
                dispatch.maxRememberedSize().map(MemorySize::asLongValue).orElse(1L),
                "bobbin.wait-for-rate",
                (long) dispatch.waitForRate(),
                "bobbin.retention",
                dispatch.retention().toMillis()));
        values.values().removeIf(value -> value > 0);
        return values.keySet().stream().map(name -> Finding.problem(SUBJECT, "Set " + name + " to more than zero."));
    }

    /** Such a setting would count as absent, be it a password or a list of denied paths. Its text may be a secret. */
    private Stream<Finding> unsetVariables() {
        return Streams.stream(config.getPropertyNames())
                .filter(name -> (name.startsWith("bobbin.") || name.startsWith("kafka."))
                        && config.getConfigValue(name).hasProblems())
                .sorted()
                .map(name -> Finding.problem(
                        SUBJECT,
                        name
                                + " has a ${NAME} that is not set. Set that variable, write ${NAME:} if it may be empty,"
                                + " or put a backslash before a dollar sign that is text."));
    }
}
