package dev.bobbin.jobtype.spark;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The settings that Spark's own client acts on, for which a request has fields or Bobbin decides. Nobody may set them. */
final class ManagedKeys {
    /** {@code given} is the one value that says no more than Bobbin does anyway. */
    private record Rule(Pattern keys, String given, String remedy) {
        Rule(String keys, String given, String remedy) {
            this(Pattern.compile("spark\\.(" + keys + ")"), given, remedy);
        }
    }

    private static final String DISTRIBUTION = "Bobbin ships the jars of bobbin.spark.home, once.";
    private static final List<Rule> RULES = List.of(
            new Rule("master|remote|api\\.mode", "yarn(-cluster)?|classic", "Bobbin chooses where the job runs."),
            new Rule("submit\\.deployMode", "cluster", "The driver always runs on the cluster."),
            new Rule("yarn\\.maxAppAttempts", "1", "YARN never repeats a driver. Use 'maxAttempts'."),
            new Rule("yarn\\.queue", "", "Use 'queue'."),
            new Rule("yarn\\.tags", "", "Use 'labels'."),
            new Rule("jars|yarn\\.(dist\\.jars|secondary\\.jars|user\\.jar)", "", "Use 'libJars'."),
            new Rule("jars\\..*", "", "Bobbin downloads no packages. Upload their jars, and name them in 'libJars'."),
            new Rule("submit\\.pyFiles|yarn\\.dist\\.pyFiles", "", "Use 'pyFiles'."),
            new Rule("files|yarn\\.dist\\.files", "", "Use 'files'."),
            new Rule("archives|yarn\\.dist\\.archives", "", "Use 'archives'."),
            new Rule(
                    "yarn\\.(jars|archive|cache\\..*|stagingDir|preserve\\.staging\\.files|isPython)",
                    "",
                    DISTRIBUTION),
            new Rule("(kerberos|yarn)\\.(keytab|principal)", "", "The job gets delegation tokens for its Hadoop user."),
            new Rule("(yarn\\.)?driver\\.resource\\..*", "", "Only executors can have resources such as GPUs."),
            new Rule("driver\\.host|yarn\\.(app\\.id|unmanagedAM\\.enabled)", "", "YARN places the driver."));

    private ManagedKeys() {}

    static boolean includes(String key) {
        return ruleOf(key).isPresent();
    }

    /** What to do instead, unless the setting is none of these or changes nothing. */
    static Optional<String> objectionTo(String key, String value) {
        return ruleOf(key).filter(rule -> !value.strip().matches(rule.given())).map(Rule::remedy);
    }

    private static Optional<Rule> ruleOf(String key) {
        return RULES.stream().filter(rule -> rule.keys().matcher(key).matches()).findFirst();
    }
}
