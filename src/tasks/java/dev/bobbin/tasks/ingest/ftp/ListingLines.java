package dev.bobbin.tasks.ingest.ftp;

import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteEntry.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the lines of MLSD and LIST. The library's parsers drop what they cannot read, take a date inside a name for
 * the file's own, and cannot tell a folder from its own entry. Here a line is an entry, or is reported as garbled.
 */
final class ListingLines {
    private static final String MONTH = "\\d*+[^\\d\\s]\\S*+";
    private static final Pattern UNIX = Pattern.compile(
            "(?<type>[-a-zA-Z])[-a-zA-Z]{9}[+.@*]?\\s*+\\d++\\s++(?:\\S++\\s++){1,8}?(?<size>\\d{1,18})\\s++"
                    + "(?:(?<iso>\\d{4}-\\d\\d-\\d\\d)|(?<month>" + MONTH + ")\\s++(?<day>\\d{1,2})[日일]?"
                    + "|(?<dayFirst>\\d{1,2})\\.?\\s++(?<monthLast>" + MONTH + "))\\s++"
                    + "(?:(?<hour>\\d{1,2}):(?<minute>\\d\\d)|(?<year>\\d{4})[年년]?) (?<name>.+)",
            Pattern.DOTALL);
    private static final Pattern DOS = Pattern.compile(
            "(?<month>\\d\\d)-(?<day>\\d\\d)-(?<year>\\d{4}|\\d\\d)\\s++(?<hour>\\d\\d?):(?<minute>\\d\\d)(?<half>[AP]M)?"
                    + "\\s++(?:<(?<type>[A-Z]+)> {1,10}|(?<size>\\d{1,18}) )(?<name>.+)",
            Pattern.DOTALL);
    private static final Pattern TOTAL = Pattern.compile("\\p{L}+ \\d+[KMG]?");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final Pattern TIME = Pattern.compile("\\d{14}(\\.\\d+)?");
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT);
    private static final List<String> MONTHS =
            Arrays.asList("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

    private ListingLines() {}

    /** A line of MLSD or MLST (RFC 3659). The folder's own entry is named {@code .}, and its parent's {@code ..}. */
    static Optional<RemoteEntry> machine(String line) {
        int end = line.indexOf("; ");
        if (end < 0) {
            return garbled(line);
        }
        Map<String, String> facts = new HashMap<>();
        for (String fact : line.substring(0, end).toLowerCase(Locale.ROOT).split(";", -1)) {
            int equals = fact.indexOf('=');
            facts.put(fact.substring(0, Math.max(0, equals)), fact.substring(equals + 1));
        }
        String type = facts.getOrDefault("type", "");
        long size = size(facts.getOrDefault("size", ""));
        if (type.equals("cdir") || type.equals("pdir")) {
            String name = type.equals("cdir") ? "." : "..";
            return Optional.of(new RemoteEntry(name, Kind.FOLDER, size, time(facts.getOrDefault("modify", ""))));
        }
        if (type.isEmpty() || (type.equals("file") && size < 0)) {
            return garbled(line);
        }
        Kind other = type.contains("link") ? Kind.LINK : Kind.SPECIAL;
        Kind kind = type.equals("file") ? Kind.FILE : type.equals("dir") ? Kind.FOLDER : other;
        return Optional.of(
                new RemoteEntry(line.substring(end + 2), kind, size, time(facts.getOrDefault("modify", ""))));
    }

    /** A line of LIST, in the style of Unix or of Windows. Empty for a line of totals. */
    static Optional<RemoteEntry> human(String line, LocalDate today) {
        Matcher unix = UNIX.matcher(line);
        if (unix.matches()) {
            char type = unix.group("type").charAt(0);
            Kind kind = type == '-' ? Kind.FILE : type == 'd' ? Kind.FOLDER : type == 'l' ? Kind.LINK : Kind.SPECIAL;
            String name = kind == Kind.LINK ? unix.group("name").split(" -> ", 2)[0] : unix.group("name");
            return Optional.of(new RemoteEntry(name, kind, size(unix.group("size")), millis(() -> unix(unix, today))));
        }
        Matcher dos = DOS.matcher(line);
        if (dos.matches()) {
            String type = dos.group("type");
            Kind kind = type == null ? Kind.FILE : type.equals("DIR") ? Kind.FOLDER : Kind.LINK;
            long size = type == null ? size(dos.group("size")) : 0;
            return Optional.of(new RemoteEntry(dos.group("name"), kind, size, millis(() -> dos(dos))));
        }
        return TOTAL.matcher(line).matches() ? Optional.empty() : garbled(line);
    }

    /** Negative if the text is no size. */
    static long size(String text) {
        return NUMBER.matcher(text).matches() ? Long.parseLong(text) : -1;
    }

    /** A time in the form of MDTM and MLSD. */
    static long time(String text) {
        if (!TIME.matcher(text).matches()) {
            return RemoteEntry.UNKNOWN_TIME;
        }
        String fraction = (text.substring(Math.min(15, text.length())) + "000").substring(0, 3);
        return millis(() ->
                LocalDateTime.parse(text.substring(0, 14), SECONDS).withNano(Integer.parseInt(fraction) * 1_000_000));
    }

    private static LocalDateTime unix(Matcher line, LocalDate today) {
        LocalTime time = line.group("hour") == null
                ? LocalTime.MIDNIGHT
                : LocalTime.of(number(line, "hour"), number(line, "minute"));
        if (line.group("iso") != null) {
            return LocalDate.parse(line.group("iso")).atTime(time);
        }
        boolean monthFirst = line.group("month") != null;
        String month = line.group(monthFirst ? "month" : "monthLast").toLowerCase(Locale.ROOT);
        MonthDay day = MonthDay.of(
                month.matches("\\d\\d?[月월]")
                        ? Integer.parseInt(month.replaceAll("\\D", ""))
                        : MONTHS.indexOf(month) + 1,
                number(line, monthFirst ? "day" : "dayFirst"));
        if (line.group("year") != null) {
            return day.atYear(number(line, "year")).atTime(time);
        }
        // The server may be a day ahead.
        LocalDate latest = today.plusDays(1);
        int year = latest.getYear();
        while (!day.isValidYear(year) || day.atYear(year).isAfter(latest)) {
            year--;
        }
        return day.atYear(year).atTime(time);
    }

    private static LocalDateTime dos(Matcher line) {
        int year = number(line, "year");
        String half = line.group("half");
        int hour = half == null ? number(line, "hour") : number(line, "hour") % 12 + (half.equals("PM") ? 12 : 0);
        int century = year >= 100 ? 0 : year >= 70 ? 1900 : 2000;
        return LocalDateTime.of(
                century + year, number(line, "month"), number(line, "day"), hour, number(line, "minute"));
    }

    private static int number(Matcher line, String group) {
        return Integer.parseInt(line.group(group));
    }

    private static long millis(Supplier<LocalDateTime> time) {
        try {
            return time.get().toInstant(ZoneOffset.UTC).toEpochMilli();
        } catch (DateTimeException e) {
            return RemoteEntry.UNKNOWN_TIME;
        }
    }

    private static Optional<RemoteEntry> garbled(String line) {
        return Optional.of(new RemoteEntry(line, Kind.GARBLED, 0, RemoteEntry.UNKNOWN_TIME));
    }
}
