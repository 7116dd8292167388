package dev.bobbin.cluster.security;

import dev.bobbin.tasks.s3.WebIdentityRole;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Adds the two sources of credentials that S3A lacks to the service's own configuration: files, and a pod's role. */
public final class S3Credentials {
    private static final String MACHINE_ROLE = "org.apache.hadoop.fs.s3a.auth.IAMInstanceCredentialsProvider";
    private static final String CHAINS = "^fs\\.s3a\\..*credentials\\.provider$";
    private static final String KEY_FILES = "^fs\\.s3a\\.(.*\\.)?(access\\.key|secret\\.key|session\\.token)\\.file$";
    private static final Pattern READS_KEYS =
            Pattern.compile("org\\.apache\\.hadoop\\.fs\\.s3a\\.(Temporary|Simple)AWSCredentialsProvider");

    private S3Credentials() {}

    /** In each chain of providers, files come before the keys in the settings, and a pod's role replaces the machine's. */
    public static void addTo(Configuration conf, Map<String, String> environment) {
        if (!keyFiles(conf).isEmpty()) {
            conf.getValByRegex(CHAINS)
                    .forEach((key, chain) ->
                            conf.set(key, READS_KEYS.matcher(chain).replaceFirst(S3KeyFiles.class.getName() + ",$0")));
        }
        String role = environment.getOrDefault("AWS_ROLE_ARN", "");
        String tokenFile = environment.getOrDefault("AWS_WEB_IDENTITY_TOKEN_FILE", "");
        if (!role.isBlank() && !tokenFile.isBlank()) {
            conf.set(WebIdentityRole.ROLE, role.strip());
            conf.set(WebIdentityRole.TOKEN_FILE, tokenFile.strip());
            conf.set(WebIdentityRole.REGION, environment.getOrDefault("AWS_REGION", "us-east-1"));
            conf.getValByRegex(CHAINS)
                    .forEach((key, chain) ->
                            conf.set(key, chain.replace(MACHINE_ROLE, WebIdentityRole.class.getName())));
        }
    }

    static List<String> files(Configuration conf) {
        return Stream.concat(keyFiles(conf).values().stream(), Stream.ofNullable(conf.get(WebIdentityRole.TOKEN_FILE)))
                .toList();
    }

    /** What is wrong with the key files, each with its remedy. */
    public static List<String> problems(Configuration conf) {
        Map<String, String> files = keyFiles(conf);
        List<String> problems = new ArrayList<>();
        files.forEach((setting, file) -> {
            String stem = setting.replaceFirst("\\w+\\.\\w+\\.file$", "");
            Stream.of(stem + "access.key.file", stem + "secret.key.file")
                    .filter(needed -> !files.containsKey(needed))
                    .forEach(needed -> problems.add("Set " + needed + ", which " + setting + " needs."));
            try {
                new SecretFile(setting, file).token();
            } catch (SecretFile.Unusable e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        });
        return problems;
    }

    private static Map<String, String> keyFiles(Configuration conf) {
        Map<String, String> files = new TreeMap<>(conf.getValByRegex(KEY_FILES));
        files.values().removeIf(String::isBlank);
        return files;
    }
}
