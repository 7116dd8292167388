package dev.bobbin.tasks.attempt;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** What an attempt's folder knows of its applications, which outlasts YARN's memory of them. */
public final class Applications {
    /** Every master of the attempt writes its history file here, under its user's name. */
    public static final String HISTORY = "history";

    private static final String CHILDREN = "children";

    private Applications() {}

    public static void noteChild(AttemptFolder folder, String applicationId) throws IOException {
        folder.fileSystem().mkdirs(folder.resolve(CHILDREN + "/" + applicationId));
    }

    /** The applications that the attempt's own application has started. */
    public static List<String> children(AttemptFolder folder) throws IOException {
        return folder.list(CHILDREN).stream()
                .map(name -> name.substring(CHILDREN.length() + 1))
                .filter(name -> name.matches("application_\\d{1,19}_\\d{1,10}"))
                .collect(Collectors.toList());
    }

    /** History files, each with a job's configuration and summary. */
    public static List<FileStatus> historyFiles(AttemptFolder folder) throws IOException {
        String user = UserGroupInformation.getCurrentUser().getShortUserName();
        try {
            return Arrays.asList(folder.fileSystem().listStatus(folder.resolve(HISTORY + "/" + user)));
        } catch (FileNotFoundException e) {
            return Collections.emptyList();
        }
    }

    /** Empty if the master was killed, crashed or never started. */
    public static Optional<Path> historyOf(String applicationId, List<FileStatus> historyFiles) {
        String prefix = applicationId.replace("application_", "job_") + "-";
        return historyFiles.stream()
                .filter(file -> file.getPath().getName().startsWith(prefix)
                        && file.getPath().getName().endsWith(".jhist"))
                .max(Comparator.comparingLong(FileStatus::getModificationTime))
                .map(FileStatus::getPath);
    }
}
