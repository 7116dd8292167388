package dev.bobbin.jobtype.ingest;

import com.google.common.base.Splitter;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import java.nio.charset.Charset;
import java.util.List;

/** A request's path on a server: absolute, or relative to the folder that a login starts in. */
final class SourcePath {
    private static final int MAX_LENGTH = 4_096;

    private SourcePath() {}

    /** Returns {@code .} for the login folder. */
    static String admit(String field, String text, Charset charset) {
        if (text.isEmpty() || text.length() > MAX_LENGTH || text.chars().anyMatch(Character::isISOControl)) {
            throw JobException.invalid(field + " needs 1 to " + MAX_LENGTH + " characters, and no control character."
                    + " In JSON, write a backslash as \\\\.");
        }
        if (text.contains("://")) {
            throw JobException.invalid(field + " is a path on the server, such as /out, and not a URL.");
        }
        if (!charset.newEncoder().canEncode(text)) {
            throw JobException.invalid(field + " " + Texts.quote(text) + " cannot be written in the server's charset, "
                    + charset + ". Check the path, or the server's .charset setting.");
        }
        String slashed = text.replace('\\', '/');
        List<String> names = Splitter.on('/')
                .omitEmptyStrings()
                .splitToStream(slashed)
                .filter(name -> !name.equals("."))
                .toList();
        if (names.contains("..")) {
            throw JobException.invalid(field + " " + Texts.quote(text) + " holds '..'. Write the path without it.");
        }
        return slashed.startsWith("/")
                ? "/" + String.join("/", names)
                : names.isEmpty() ? "." : String.join("/", names);
    }

    static String absolute(String admitted, String home) {
        return admitted.startsWith("/") ? admitted : RemotePaths.join(home, admitted.equals(".") ? "" : admitted);
    }
}
