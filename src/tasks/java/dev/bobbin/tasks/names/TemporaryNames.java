package dev.bobbin.tasks.names;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that uploaders give a file, or a folder, until it is whole. */
final class TemporaryNames {
    private static final String START = "(?<![^/])";
    private static final String END = "(?![^/])";
    private static final Pattern MARK = Pattern.compile(String.join(
            "|",
            "(?i:(?<=\\.)(?:filepart|part|partial|tmp|temp|crdownload|uploading|_COPYING_))" + END,
            // ProFTPD's HiddenStores, and Pure-FTPd's NoTruncate.
            "(?<=" + START + "\\.)(?:in|pureftpd-upload)(?=\\.)",
            // Hadoop's output committer.
            START + "_temporary(?=/)",
            // rsync's .NAME.aB3xYz. A word, as in .config.Backup, has no capital after its first letter.
            "(?<=" + START + "\\.[^/]{1,255}\\.)(?=[^/]*[a-z])(?=[^/]+[A-Z])[A-Za-z0-9]{6}$"));

    private TemporaryNames() {}

    /**
     * Empty for an ordinary path. Otherwise it is the path with each mark blanked out: a glob that matches the one and
     * not the other has asked for the temporary name itself.
     */
    static Optional<String> blanked(String path) {
        Matcher mark = MARK.matcher(path);
        if (!mark.find()) {
            return Optional.empty();
        }
        char[] blanked = path.toCharArray();
        do {
            Arrays.fill(blanked, mark.start(), mark.end(), '\0');
        } while (mark.find());
        return Optional.of(new String(blanked));
    }
}
