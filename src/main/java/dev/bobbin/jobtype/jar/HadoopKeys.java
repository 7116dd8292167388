package dev.bobbin.jobtype.jar;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;

/**
 * Tells the {@code -D} settings that cannot make Hadoop load other code. Hadoop has too many keys that can to list
 * them, so its own keys pass only with a value that is known to be harmless, and an application's keys always do.
 */
public final class HadoopKeys {
    private static final Pattern HADOOPS = Pattern.compile(
            "tmp(jars|files|archives)|(mapreduce|mapred|yarn|hadoop|fs|dfs|io|ipc|rpc|net|ssl|ha"
                    + "|security|stream|map\\.sort|bobbin)\\..*",
            Pattern.DOTALL);

    /** The frameworks that a driver may bring, which start JVMs or fetch jars by keys of their own. */
    private static final Pattern FRAMEWORKS_CODE = Pattern.compile(
            "(?is)(tez|hbase|hive|spark|pig|oozie)\\.(.*[.-])?(opts|\\w*javaoptions|\\w*env|jars?|uris|\\w*classpath)([.-].*)?");

    private static final Pattern NUMBER_OR_SWITCH =
            Pattern.compile("(?i)true|false|[-+]?\\d++(\\.\\d++)?([kmgtp]i?|ms|[shdf])?");

    /** Here even "1" is a file, a class, a host or a part of a command. */
    private static final Pattern TAKES_A_NAME = Pattern.compile("(?i)^tmp|^stream\\.(?!num\\.)|^bobbin\\.|address"
            + "|resourcemanager\\.hostname|\\.(env|(shared)?cache\\.(files|archives)|classpath\\.(files|archives))\\b"
            + "|[.-](opts|params|shell|script|executable|jars?|classpath|class|classes|impl|dir|path|file|defaultFS)$");

    private static final String ANYTHING = "(?s).*";
    private static final String WORD = "\\w*";
    private static final String CODEC = "org\\.apache\\.hadoop\\.io\\.compress\\.\\w+Codec";
    private static final String S3A = "fs\\.s3a\\.(bucket\\.[\\w.-]+\\.)?";
    private static final Pattern S3_ROUTE = Pattern.compile(S3A + "(endpoint(\\.region)?|proxy\\.host)");

    /** Keys, and the text that they may have. */
    private static final List<Map.Entry<Pattern, Pattern>> HARMLESS = List.of(
            rule(
                    "mapreduce\\.job\\.(name|tags|queuename|acl-view-job|hdfs-servers(\\.token-renewal\\.exclude)?)",
                    ANYTHING),
            rule("mapreduce\\.(workflow|fieldsel|jdbc\\.(input|output)\\.(table|field))\\..*", ANYTHING),
            rule("mapreduce\\.jdbc\\.input\\.(query|count\\.query|conditions|orderby)", ANYTHING),
            rule("mapreduce\\.(input\\.fileinputformat\\.inputdir|output\\.fileoutputformat\\.outputdir)", ANYTHING),
            rule("mapreduce\\.(output\\.basename|mapper\\.regex|partition\\.\\w+\\.options)", ANYTHING),
            rule(
                    "mapreduce\\.totalorderpartitioner\\.path|(mapreduce|stream)\\..*\\.(separator|node-label-expression)",
                    ANYTHING),
            rule("hadoop\\.security\\.credential\\.provider\\.path|fs\\.permissions\\.umask-mode", ANYTHING),
            rule(S3A + "(endpoint(\\.region)?|proxy\\.host|access\\.key|acl\\.default|assumed\\.role\\.arn)", ANYTHING),
            rule(
                    S3A + "(security\\.credential\\.provider\\.path|(server-side-)?encryption[.-](algorithm|key))",
                    ANYTHING),
            rule(
                    S3A
                            + "(committer\\.(name|staging\\.conflict-mode)|fast\\.upload\\.buffer|experimental\\.input\\.fadvise)",
                    WORD),
            rule(
                    S3A + "aws\\.credentials\\.provider",
                    "((org\\.apache\\.hadoop\\.fs\\.s3a(\\.auth)?|com\\.amazonaws\\.auth)\\.\\w+Provider(Chain)?,?)++"),
            rule(
                    "mapreduce\\.job\\.priority|(mapreduce|yarn|io|dfs)\\.(.*\\.)?(log\\.level|compress(ion)?\\.(type|level|strategy)|checksum\\.type)",
                    WORD),
            rule("mapreduce\\.(map\\.output|output\\.fileoutputformat)\\.compress\\.codec", CODEC),
            rule(
                    "mapreduce\\.(map|reduce)\\.java\\.opts|mapred\\.child\\.java\\.opts|yarn\\.app\\.mapreduce\\.am\\.command-opts",
                    "( *+(-X(mx|ms|mn|ss)\\d++[kKmMgG]?|-XX:[-+]Use\\w+GC)( ++|\\z))++"));

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}$\\s]+)}");

    /** A cluster's JVM options and class paths can have variables, such as {@code hdp.version}, that a job may set. */
    private final Set<String> variables = new HashSet<>();

    public HadoopKeys(Configuration cluster) {
        cluster.forEach(entry ->
                VARIABLE.matcher(entry.getValue()).results().forEach(variable -> variables.add(variable.group(1))));
    }

    /** The keys that Hadoop sets for this one, which may be an old name. */
    public static List<String> currentNames(String key) {
        if (!Configuration.isDeprecated(key)) {
            return List.of(key);
        }
        Configuration conf = new Configuration(false);
        conf.set(key, "");
        List<String> current = StreamSupport.stream(conf.spliterator(), false)
                .map(Map.Entry::getKey)
                .filter(name -> !Configuration.isDeprecated(name))
                .toList();
        return current.isEmpty() ? List.of(key) : current;
    }

    /** Whether the key decides which server answers for a bucket. */
    static boolean reroutesS3(String key) {
        return S3_ROUTE.matcher(key).matches();
    }

    public boolean isHarmless(String key, String value) {
        if (!HADOOPS.matcher(key).matches()) {
            return !variables.contains(key) && !FRAMEWORKS_CODE.matcher(key).matches();
        }
        if (NUMBER_OR_SWITCH.matcher(value).matches()
                && !TAKES_A_NAME.matcher(key).find()) {
            return true;
        }
        // A key such as mapreduce.map.env.NAME can have any ending.
        return !key.contains(".env.")
                && !variables.contains(key)
                && HARMLESS.stream()
                        .anyMatch(rule -> rule.getKey().matcher(key).matches()
                                && rule.getValue().matcher(value).matches());
    }

    private static Map.Entry<Pattern, Pattern> rule(String keys, String values) {
        return Map.entry(Pattern.compile(keys), Pattern.compile(values));
    }
}
