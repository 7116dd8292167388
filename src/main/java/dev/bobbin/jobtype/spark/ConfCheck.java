package dev.bobbin.jobtype.spark;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.jobtype.jar.HadoopKeys;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tenant.ConfSettings;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds the Spark keys of a request's {@code conf} to the tenant's grants. No I/O. */
@Singleton
final class ConfCheck {
    private static final Pattern KEY = Pattern.compile("spark\\.[\\w.-]{1,250}");
    private static final Pattern VARIABLE = Pattern.compile("spark\\.(executorEnv|yarn\\.appMasterEnv)\\.(.*)");
    private static final CharMatcher READ_BY_THE_SHELL = CharMatcher.anyOf("$`\"\\");

    private static final Pattern JVM_OPTIONS =
            Pattern.compile("spark\\.(driver|executor)\\.(extra|default)JavaOptions");
    /** These take effect before the application's code runs. */
    private static final Pattern READ_AT_THE_START =
            Pattern.compile("spark\\.(driver|yarn|pyspark)\\..*|.*JavaOptions");

    private final SparkKeys keys;
    private final Set<String> allowedKeys;

    ConfCheck(Hadoop hadoop, ConfSettings settings) {
        this.keys = new SparkKeys(new HadoopKeys(hadoop.confForCluster()));
        this.allowedKeys = settings.allowed().orElse(Set.of());
    }

    /** Returns the keys that are not Spark's. */
    Set<String> check(Map<String, String> conf, Tenant tenant) {
        Set<String> others = new TreeSet<>();
        conf.forEach((key, value) -> {
            if (key.startsWith("spark.")) {
                check(key, value.strip(), tenant);
            } else {
                others.add(key);
            }
        });
        return others;
    }

    private void check(String key, String value, Tenant tenant) {
        String refusal = "A request may not set " + Texts.quote(key);
        Matcher variable = VARIABLE.matcher(key);
        if (!KEY.matcher(key).matches()
                || (variable.matches() && !variable.group(2).matches("[A-Za-z_]\\w*"))) {
            throw JobException.invalid(refusal + ". Check its spelling, and that it has no spaces.");
        }
        ManagedKeys.objectionTo(key, value).ifPresent(remedy -> {
            throw JobException.invalid(refusal + " to " + Texts.quote(value) + ". " + remedy);
        });
        Matcher jvm = JVM_OPTIONS.matcher(key);
        if (jvm.matches() && optionsIn(value).anyMatch(option -> option.startsWith("-Xmx"))) {
            throw JobException.invalid(
                    "Spark takes no -Xmx in " + key + ". Set the heap with '" + jvm.group(1) + "Memory'.");
        }
        if (ManagedKeys.includes(key) || tenant.mayRunAnyCode() || keys.isHarmless(key, value)) {
            return;
        }
        if (!allowedKeys.contains(key)) {
            keys.formOf(key).ifPresent(form -> {
                throw JobException.invalid(
                        Texts.quote(key) + " must be " + form + ", but is " + Texts.quote(value) + ".");
            });
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    refusal + " to " + refusedPart(key, value)
                            + ", which could make Spark run code that is not among the allowed files, or switch off a guard. "
                            + (READ_AT_THE_START.matcher(key).matches()
                                    ? "Leave it out"
                                    : "Set it in the application's own code")
                            + ", or ask the operator to add the key to bobbin.conf.allowed or to set "
                            + tenant.anyCodeSetting() + "=true.");
        }
        // YARN writes these into the container's start script.
        if ((variable.matches() || key.endsWith("JavaOptions")) && READ_BY_THE_SHELL.matchesAnyOf(value)) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    refusal + " to a value with $, `, \" or \\, which a shell would read. Leave them out.");
        }
    }

    private String refusedPart(String key, String value) {
        return optionsIn(JVM_OPTIONS.matcher(key).matches() ? value : "")
                .filter(option -> !keys.isHarmless(key, option))
                .findFirst()
                .map(option -> "a value with the JVM option " + Texts.quote(option))
                .orElse(Texts.quote(value));
    }

    private static Stream<String> optionsIn(String value) {
        return Splitter.on(' ').omitEmptyStrings().splitToStream(value);
    }
}
