package dev.bobbin.admission.placeholders;

import static java.util.Objects.requireNonNull;

import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code time} or {@code date}, with any offsets and a pattern, as in {@code time-1d:yyyyMMdd}. */
final class TimePlaceholder {
    private static final Pattern FORM =
            Pattern.compile("(time|date)((?:\\s*[+-]\\s*\\d{1,6}[smhdwMy]){0,10})\\s*(?::\\s*(.{1,100}))?");
    private static final Pattern OFFSET = Pattern.compile("([+-]\\d+)(\\w)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "s", ChronoUnit.SECONDS,
            "m", ChronoUnit.MINUTES,
            "h", ChronoUnit.HOURS,
            "d", ChronoUnit.DAYS,
            "w", ChronoUnit.WEEKS,
            "M", ChronoUnit.MONTHS,
            "y", ChronoUnit.YEARS);

    /** Letters that people take over from other languages, and that would give a wrong date without a word. */
    private record Slip(Pattern sign, String remedy) {}

    private static final List<Slip> SLIPS = List.of(
            new Slip(
                    Pattern.compile("^[^w]*Y[^w]*$"),
                    "Y is the year of the week, which differs around New Year. Write yyyy."),
            new Slip(Pattern.compile("^(?=.*M).*D"), "D is the day of the year. Write dd."),
            new Slip(Pattern.compile("^[^HhKk]*m[^HhKk]*$"), "m is the minute. Write MM for the month, or add HH."),
            new Slip(Pattern.compile("^[^a]*h[^a]*$"), "h is the hour from 1 to 12. Write HH."),
            new Slip(Pattern.compile("%"), "it is in the style of strftime. Write it as yyyy-MM-dd HH:mm:ss."));

    private TimePlaceholder() {}

    static boolean isMeantBy(String expression) {
        return expression.matches("(?s)(time|date)(\\W.*)?");
    }

    static String fill(String expression, ZonedDateTime nominal) {
        Matcher form = FORM.matcher(expression);
        if (!form.matches()) {
            throw JobException.invalid(
                    Texts.quote("{{" + expression + "}}") + " is not valid. Write an offset with one of"
                            + " the units s, m, h, d, w, M and y, and a pattern after a colon, as in {{time-1d:yyyyMMdd}}.");
        }
        ZonedDateTime time = nominal;
        for (Matcher offset = OFFSET.matcher(form.group(2).replaceAll("\\s", "")); offset.find(); ) {
            time = time.plus(Long.parseLong(offset.group(1)), requireNonNull(UNITS.get(offset.group(2))));
        }
        String pattern = form.group(3);
        if (form.group(2).contains("m")
                && (form.group(1).equals("date") || (pattern != null && !pattern.matches(".*[dDHhkK].*")))) {
            throw JobException.invalid(
                    "In " + Texts.quote("{{" + expression + "}}") + ", m means minutes. Write M for months.");
        }
        if (pattern == null) {
            return time.format(
                    form.group(1).equals("date")
                            ? DateTimeFormatter.ISO_LOCAL_DATE
                            : DateTimeFormatter.ISO_OFFSET_DATE_TIME);
        }
        String letters = pattern.replaceAll("'[^']*'", "");
        for (Slip slip : SLIPS) {
            if (slip.sign.matcher(letters).find() && !letters.equals("mm")) {
                throw JobException.invalid("In the pattern " + Texts.quote(pattern) + ", " + slip.remedy);
            }
        }
        try {
            // British weeks are ISO 8601's.
            return time.format(
                    DateTimeFormatter.ofPattern(pattern, letters.contains("w") ? Locale.UK : Locale.ENGLISH));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw JobException.invalid("The pattern " + Texts.quote(pattern) + " is not valid (" + e.getMessage()
                    + "). Use Java's letters, as in yyyy-MM-dd, and put other text outside the placeholder.");
        }
    }
}
