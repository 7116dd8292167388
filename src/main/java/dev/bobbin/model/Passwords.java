package dev.bobbin.model;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.Iterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the passwords in a request or a message. No pattern reads past the next URI, so the time is linear. */
public final class Passwords {
    /** Stands for an escaped quotation mark, which does not end a string. */
    public static final char INNER_QUOTE = '\uE000';

    public static final String MASK = "***";

    private static final String QUOTES = "\"" + INNER_QUOTE;

    /** Paths may have backslashes for slashes, and JSON inside a string has escapes of its own. */
    private static final String AFTER_SCHEME = ":(?:\\\\?/\\\\?/|(?<=(?:s3[an]?|ftps?|hdfs|https?):)\\\\{1,2}+)";

    /** An S3 secret can hold slashes, so only a port tells a path with an {@code @} from a password. */
    private static final String NO_PORT = "(?!\\d*+\\\\?/|\\d++\\\\)";

    private static final String WITH_SLASHES = "(?:(?!" + AFTER_SCHEME + ")[^@\\s" + QUOTES + "])*+";
    private static final String WITH_SPACES =
            "(?!\\d++\\b|[\\s" + QUOTES + "])(?:(?!" + AFTER_SCHEME + ")[^@/\"\\r\\n])*+";
    private static final String UP_TO_AT = "(?:" + WITH_SLASHES + "@|" + WITH_SPACES + "@)";

    private static final Pattern USER = pattern(AFTER_SCHEME + "([^/:\\[\\s" + QUOTES + "]*+):");
    private static final Pattern S3_SCHEME = pattern("(?<=s3[an]?):");
    private static final Pattern PORTLESS = pattern(NO_PORT);
    private static final Pattern PART = pattern(UP_TO_AT);
    private static final Pattern CUT_OFF = pattern("(?!\\d{0,5}\\z)" + WITH_SLASHES + "\\z");

    /** A {@code ${...}} only names a secret that the job looks up. */
    private static final String NO_VARIABLE = "(?!\\$\\{)";

    private static final Pattern URI_TAIL = pattern(":(?:\\\\?/\\\\?/|(?<=jdbc:))[^\\s\"]*+");
    private static final Pattern PARAMETER =
            pattern("[?&;](?:password|passwd|pwd)=" + NO_VARIABLE + "([^&;\\s" + QUOTES + "]++)");
    private static final Pattern S3_SECRET = Pattern.compile(
            "fs\\.s3a\\.(?:bucket\\.[\\w.-]{1,63}\\.)?(?:secret\\.key|session\\.token)(?:=|\"\\s*+:\\s*+\")"
                    + NO_VARIABLE + "([^\\s" + QUOTES + "]++)");

    /** A login that was put into the request, where only a server's name belongs. */
    private static final Pattern LOGIN_FIELD = pattern("\"(?:password\"\\s*+:\\s*+\"" + NO_VARIABLE
            + "|server\"\\s*+:\\s*+\"(?=[^\":/]*+:(?![/\\\\])[^\"@]*+@))([^\"]++)");

    private Passwords() {}

    /** A message with the mask over each. Its quotations may have been cut short by {@link Texts#cap}. */
    public static String masked(String message) {
        StringBuilder masked = new StringBuilder();
        for (Iterator<String> pieces = Splitter.on('…').split(message).iterator(); pieces.hasNext(); ) {
            String piece = pieces.next();
            int from = 0;
            for (Range<Integer> password : in(piece, pieces.hasNext()).asRanges()) {
                masked.append(piece, from, password.lowerEndpoint()).append(MASK);
                from = password.upperEndpoint();
            }
            masked.append(piece, from, piece.length()).append(pieces.hasNext() ? "…" : "");
        }
        return masked.toString();
    }

    /**
     * Where they lie, with the user name of a {@code USER:PASSWORD@}.
     *
     * @param cut whether the text's end is missing, and with it perhaps an {@code @}
     */
    public static RangeSet<Integer> in(String text, boolean cut) {
        RangeSet<Integer> found = TreeRangeSet.create();
        // Nearly every request passes without a pattern being tried.
        boolean hasAt = text.indexOf('@') >= 0;
        if (cut || hasAt) {
            Matcher user = USER.matcher(text);
            // The colon that ends one match can be the next URI's.
            for (int from = 0; user.find(from); from = user.end(1)) {
                int end = passwordEnd(text, user, cut);
                if (end > user.end()) {
                    found.add(Range.closedOpen(user.start(1), end));
                }
            }
        }
        if (text.indexOf('=') >= 0) {
            Matcher parameter = PARAMETER.matcher(text);
            for (Matcher uri = URI_TAIL.matcher(text); uri.find(); ) {
                addValues(parameter.region(uri.start(), uri.end()), found);
            }
        }
        if (text.contains("fs.s3a.")) {
            addValues(S3_SECRET.matcher(text), found);
        }
        if (hasAt || Ascii.toLowerCase(text).contains("password")) {
            addValues(LOGIN_FIELD.matcher(text), found);
        }
        return found;
    }

    /** The last {@code @} ends a password, which may hold others. Returns -1 if there is no password. */
    private static int passwordEnd(String text, Matcher user, boolean cut) {
        if (!at(S3_SCHEME, text, user.start()).lookingAt()
                && !at(PORTLESS, text, user.end()).lookingAt()) {
            return -1;
        }
        Matcher part = at(PART, text, user.end());
        if (!part.lookingAt()) {
            return cut && at(CUT_OFF, text, user.end()).lookingAt() ? text.length() : -1;
        }
        if (user.group(1).contains("@") && part.group().contains("/")) {
            // As in ssh://git@host:team/repository@tag.
            return -1;
        }
        int end;
        do {
            end = part.end();
        } while (part.region(end, text.length()).lookingAt());
        return end - 1;
    }

    private static void addValues(Matcher assignment, RangeSet<Integer> found) {
        while (assignment.find()) {
            found.add(Range.closedOpen(assignment.start(1), assignment.end(1)));
        }
    }

    private static Matcher at(Pattern pattern, String text, int start) {
        return pattern.matcher(text).useTransparentBounds(true).region(start, text.length());
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, CASE_INSENSITIVE);
    }
}
