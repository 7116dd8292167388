package dev.bobbin.jobtype.spark;

import dev.bobbin.jobtype.jar.HadoopKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells the settings that only tune Spark from those that could make it run other code or read other files. As with
 * Hadoop's, Spark's own keys pass only with a value that is known to be harmless, and an application's keys always do.
 */
final class SparkKeys {
    private static final String HADOOP = "spark.hadoop.";
    private static final Pattern SPARKS = Pattern.compile(
            "spark\\.(acls|admin|api|app|appStateStore|archives|authenticate|barrier|block|blockManager|blacklist|broadcast"
                    + "|buffer|buildpath|checkpoint|cleaner|closure|connect|cores|dead|decommission|default|deploy|diskStore"
                    + "|driver|driverEnv|dynamicAllocation|eventLog|excludeOnFailure|executor|executorEnv|extraListeners|file"
                    + "|files|graphx|hadoop|hadoopRDD|history|hive|io|jars|kafka|kerberos|kryo|kryoserializer|kubernetes"
                    + "|launcher|local|locality|log|logConf|master|memory|mesos|metrics|ml|modify|network|plugins|port|profiler"
                    + "|pyspark|python|r|rdd|redaction|reducer|repl|resources|rpc|scheduler|security|serializer|shuffle|sparkr"
                    + "|speculation|sql|ssl|stage|standalone|storage|streaming|submit|task|taskMetrics|test|testing|ui|unsafe"
                    + "|user|worker|yarn|org\\.apache)(\\..*)?");

    /** A request may not switch off what the operator has turned on to guard the job or its neighbours. */
    private static final Pattern GUARDS = Pattern.compile(
            "spark\\.(acls|admin|authenticate|connect|kerberos|modify|network\\.(crypto|sasl)|io\\.encryption|org|redaction"
                    + "|security|ssl|test|testing|ui\\.(acls|view|filters)|user)(\\..*)?");

    /** Here even "1" is a file, a class, a module or a part of a command. */
    private static final Pattern TAKES_A_NAME = Pattern.compile(
            "(?i)env\\.|^spark\\.(metrics\\.conf|pyspark|r|sparkr|hive|sql\\.catalog)\\.|[.-](files?|conf)$"
                    + "|(opt(ion)?s|script|command|executable|module|plugins?|jars?|path|class(es|name)?|impl|dir|uris?|url"
                    + "|resourcesFile|listeners|extensions|python)$");

    private static final Pattern NUMBER_OR_SWITCH =
            Pattern.compile("(?i)true|false|[-+]?\\d++(\\.\\d++)?([kmgtp]i?b?|b|[um]s|min|[shd])?");

    private static final String ANYTHING = ".*";
    private static final String WORD = "[\\w-]*";
    private static final String CLASSES = "([\\w$]++(\\.[\\w$]++)++,? *+)++";
    /** An archive whose name has no dot counts as code, so it comes from where code may. */
    private static final String PYTHON = "((\\./)?[\\w-]++/bin/|/usr/(local/)?bin/)?python[\\d.]*+";

    private static final String JVM_OPTIONS =
            "( *+(-X(ms|mn|ss)\\d++[kKmMgG]?|-verbose:gc|-XX:[-+](Use|Print|Exit)\\w++"
                    + "|-XX:\\w+(Size|Millis|Percent|Threads|Ratio)=\\d++[kKmMgG]?"
                    + "|-D(user\\.(timezone|language|country)|file\\.encoding)=[\\w/+:-]++)( ++|\\z))*+";

    /** Keys, less {@code spark.}, and the text that they may have. */
    private static final List<Map.Entry<Pattern, Pattern>> HARMLESS = List.of(
            rule("app\\.name|sql\\.(session\\.timeZone|warehouse\\.dir|streaming\\.checkpointLocation)", ANYTHING),
            rule("checkpoint\\.dir|yarn\\.(am|executor)\\.nodeLabelExpression|yarn\\.exclude\\.nodes", ANYTHING),
            rule("kerberos\\.access\\.hadoopFileSystems|sql\\.catalog\\.\\w+\\.warehouse", ANYTHING),
            rule("sql\\.optimizer\\.excludedRules|sql\\.adaptive\\.optimizer\\.excludedRules", CLASSES),
            rule("scheduler\\.(mode|pool)|log\\.level|[\\w.]+\\.compression\\.codec|sql\\.catalog\\.\\w+\\.type", WORD),
            // These must implement an interface of Spark's, and can only come from its jars or the request's.
            rule("serializer|kryo\\.(registrator|classesToRegister)|sql\\.(extensions|catalog\\.\\w+)", CLASSES),
            rule("sql\\.(sources\\.commitProtocolClass|parquet\\.output\\.committer\\.class)", CLASSES),
            rule("sql\\.streaming\\.stateStore\\.providerClass", CLASSES),
            rule("sql\\.catalog\\.\\w+\\.uri", "thrift://[\\w.:,/-]++"),
            rule("(driver|executor)\\.extraJavaOptions", JVM_OPTIONS),
            rule("pyspark\\.(driver\\.)?python|(executorEnv|yarn\\.appMasterEnv)\\.PYSPARK_(DRIVER_)?PYTHON", PYTHON),
            rule("(executorEnv|yarn\\.appMasterEnv)\\.(TZ|PYTHONHASHSEED|[A-Z]+_NUM_THREADS)", "\\w[\\w/+-]*+"));

    /** Endings of keys that tell what their values look like. */
    private static final List<Map.Entry<Pattern, String>> FORMS = List.of(
            form("memory(Overhead)?|size|bytes|buffer(\\.max)?", "a size, such as 512m or 2g"),
            form("timeout|interval|wait(Time)?", "a time, such as 30s or 10min"),
            form("enabled|speculation", "true or false"),
            form("cores|cpus|instances|executors|partitions|parallelism|failures|fraction|factor", "a number"));

    private final HadoopKeys hadoopKeys;

    SparkKeys(HadoopKeys hadoopKeys) {
        this.hadoopKeys = hadoopKeys;
    }

    boolean isHarmless(String key, String value) {
        if (key.startsWith(HADOOP)) {
            return HadoopKeys.currentNames(key.substring(HADOOP.length())).stream()
                    .allMatch(name -> hadoopKeys.isHarmless(name, value) && !steersHive(name, value));
        }
        if (!SPARKS.matcher(key).matches()
                || HARMLESS.stream()
                        .anyMatch(rule -> rule.getKey().matcher(key).matches()
                                && rule.getValue().matcher(value).matches())) {
            return true;
        }
        return !GUARDS.matcher(key).matches()
                && !TAKES_A_NAME.matcher(key).find()
                && (NUMBER_OR_SWITCH.matcher(value).matches() || (key.startsWith("spark.sql.") && value.matches(WORD)));
    }

    /** What a key that only tunes Spark takes, where its name tells. Any other value is a slip, not a threat. */
    Optional<String> formOf(String key) {
        return FORMS.stream()
                .filter(form -> form.getKey().matcher(key).find() && isHarmless(key, "1"))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static Map.Entry<Pattern, String> form(String endings, String text) {
        return Map.entry(Pattern.compile("(?i)(" + endings + ")$"), text);
    }

    /** To a MapReduce job these are an application's keys, but Spark's Hive client loads drivers and hooks by them. */
    private static boolean steersHive(String name, String value) {
        return name.matches("(javax|datanucleus)\\..*") || (name.startsWith("hive.") && !value.matches(WORD));
    }

    private static Map.Entry<Pattern, Pattern> rule(String keys, String values) {
        return Map.entry(Pattern.compile("spark\\.(" + keys + ")"), Pattern.compile(values));
    }
}
