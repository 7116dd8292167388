package dev.bobbin.jobtype.jar;

import java.util.regex.Pattern;

/** A task's working folder is first on its class path and its library path, so a file's name there can make it code. */
final class TaskFolder {
    private static final Pattern LOADED = Pattern.compile(
            "(?i).*\\.(jar|class|so(\\.\\d+)*)|META-INF|job\\.xml|(core|hdfs(-rbf)?|yarn|mapred)-(site|default)\\.xml"
                    + "|ssl-(client|server)\\.xml|(.*log4j.*|commons-logging|hadoop-metrics.*)\\.(properties|xml)"
                    + "|(launch_container|default_container_executor.*)\\.sh");

    private TaskFolder() {}

    /** Whether the JVM or Hadoop loads it unasked, as code or as settings that name code. */
    static boolean loads(String name) {
        return LOADED.matcher(name).matches();
    }

    /** Whether a folder of this name is searched for classes, as {@code com} is. No package has a dot in one name. */
    static boolean couldBePackage(String name) {
        return !name.contains(".");
    }
}
