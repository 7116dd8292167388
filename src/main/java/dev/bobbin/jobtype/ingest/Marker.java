package dev.bobbin.jobtype.ingest;

import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.ingest.mirror.TargetNames;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A request's {@code marker}: the name of the file by which an uploader says that others are whole. With a placeholder
 * each file has its own; without one it stands for its folder and all below it.
 */
record Marker(String prefix, String placeholder, String suffix) {
    private static final int MAX_LENGTH = 255;
    private static final String STEM = "{stem}";
    private static final Pattern FORM =
            Pattern.compile("([^{}*?\\\\\\p{Cc}]*+)(\\{name}|\\{stem}|)([^{}*?\\\\\\p{Cc}]*+)");

    static Marker parse(String text) {
        Matcher form = FORM.matcher(text);
        if (text.length() > MAX_LENGTH || !TargetNames.isPlain(text) || !form.matches() || text.equals(form.group(2))) {
            throw JobException.invalid("marker " + Texts.quote(text) + " is not a marker's name. Write '{name}.done' if"
                    + " x.csv has x.csv.done, '{stem}.done' if it has x.done, or a name such as '_SUCCESS' if one marker"
                    + " stands for its whole folder.");
        }
        return new Marker(form.group(1), form.group(2), form.group(3));
    }

    boolean isMarker(String path) {
        String name = RemotePaths.name(path);
        return placeholder.isEmpty()
                ? name.equals(prefix)
                : name.length() > prefix.length() + suffix.length() && name.startsWith(prefix) && name.endsWith(suffix);
    }

    boolean canCoverSeveral() {
        return placeholder.isEmpty() || placeholder.equals(STEM);
    }

    /** The paths of the markers that could cover a file, the nearest first. All are relative to the source folder. */
    List<String> of(String path) {
        String folder = RemotePaths.parent(path);
        if (!placeholder.isEmpty()) {
            String name = RemotePaths.name(path);
            int dot = name.lastIndexOf('.');
            String kept = placeholder.equals(STEM) && dot > 0 ? name.substring(0, dot) : name;
            return List.of(RemotePaths.join(folder, prefix + kept + suffix));
        }
        List<String> paths = new ArrayList<>();
        for (; !folder.isEmpty() && !folder.equals("/"); folder = RemotePaths.parent(folder)) {
            paths.add(RemotePaths.join(folder, prefix));
        }
        paths.add(prefix);
        return paths;
    }
}
