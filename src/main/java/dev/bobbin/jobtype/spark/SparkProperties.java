package dev.bobbin.jobtype.spark;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One application's settings: the operator's defaults, under the request's conf, under the request's fields. */
final class SparkProperties {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,13}) ?(?:([kmgt])(?:i?b)?|(b))?");
    private static final String QUOTED = "\"((?:\\\\.|[^\"\\\\])*+)\"|'([^']*+)'";
    private static final Pattern QUOTED_PART = Pattern.compile(QUOTED);
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|" + QUOTED + ")++");

    private final Map<String, String> values = new TreeMap<>();

    SparkProperties(Map<String, String> defaults, Map<String, String> conf, SparkSpec spec) {
        values.putAll(defaults);
        conf.forEach((key, value) -> values.put(key, value.strip()));
        values.putAll(spec.properties());
        values.keySet().removeIf(key -> !key.startsWith("spark.") || ManagedKeys.includes(key));
    }

    /** Reads a size as Spark's settings for memory do: without a unit, it is in megabytes. */
    static OptionalLong megabytesOf(String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (!size.matches()) {
            return OptionalLong.empty();
        }
        String unit = requireNonNullElse(size.group(2), requireNonNullElse(size.group(3), "m"));
        int power = "bkmgt".indexOf(unit.toLowerCase(Locale.ROOT)) - 2;
        double megabytes = Long.parseLong(size.group(1)) * Math.pow(1024, power);
        return OptionalLong.of((long) Math.min(megabytes, Integer.MAX_VALUE));
    }

    Map<String, String> all() {
        return values;
    }

    Optional<String> get(String key) {
        return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
    }

    List<String> list(String... keys) {
        return Stream.of(keys)
                .flatMap(key -> get(key).stream())
                .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
                .toList();
    }

    boolean isOn(String key, boolean unlessSet) {
        return get(key).map(Boolean::parseBoolean).orElse(unlessSet);
    }

    long megabytes(String key, long unlessSet) {
        return get(key).map(size -> megabytesOf(size).orElseThrow(() -> notA("size such as 2g", key)))
                .orElse(unlessSet);
    }

    int count(String key, int unlessSet) {
        return get(key).map(
                        text -> Optional.ofNullable(Ints.tryParse(text)).orElseThrow(() -> notA("whole number", key)))
                .orElse(unlessSet);
    }

    long heapMb(String role) {
        return megabytes("spark." + role + ".memory", 1024);
    }

    /** The heap and the overhead of the {@code driver} or an {@code executor}, by Spark's own formula. */
    long containerMb(String role) {
        String factorKey = "spark." + role + ".memoryOverheadFactor";
        double factor = get(factorKey)
                .map(text -> Optional.ofNullable(Doubles.tryParse(text)).orElseThrow(() -> notA("number", factorKey)))
                .orElse(0.1);
        long least = megabytes("spark." + role + ".minMemoryOverhead", 384);
        long usual = Math.max((long) Math.min(factor * heapMb(role), Integer.MAX_VALUE), least);
        long former = megabytes("spark.yarn." + role + ".memoryOverhead", usual);
        return heapMb(role) + megabytes("spark." + role + ".memoryOverhead", former);
    }

    /** Split at spaces outside quotes, as Spark splits them. */
    List<String> driverJavaOptions() {
        return Stream.of("spark.driver.defaultJavaOptions", "spark.driver.extraJavaOptions")
                .flatMap(key -> get(key).stream())
                .flatMap(options -> WORD.matcher(options).results())
                .map(word -> QUOTED_PART
                        .matcher(word.group())
                        .replaceAll(part -> Matcher.quoteReplacement(
                                part.group(1) == null
                                        ? part.group(2)
                                        : part.group(1).replaceAll("\\\\(.)", "$1"))))
                .toList();
    }

    Map<String, String> driverEnvironment() {
        String prefix = "spark.yarn.appMasterEnv.";
        Map<String, String> environment = new TreeMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                environment.put(key.substring(prefix.length()), value);
            }
        });
        return environment;
    }

    private JobException notA(String form, String key) {
        return JobException.invalid(key + " is " + Texts.quote(String.valueOf(values.get(key))) + ", and must be a "
                + form + ". Correct it in the request's conf, or else in spark-defaults.conf.");
    }
}
