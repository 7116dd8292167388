package dev.bobbin.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A suite's table, printed as Markdown, and the timing that fills it. */
public final class Report {
    private final List<List<String>> rows = new ArrayList<>();

    public Report(String... headings) {
        rows.add(List.of(headings));
    }

    /** Work to be timed. */
    public interface Work {
        void run() throws Exception;
    }

    public static Duration time(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    public static Duration median(List<Duration> times) {
        return times.stream().sorted().toList().get(times.size() / 2);
    }

    /** How many times faster than {@code peer}. */
    public static String ratio(Duration peer, Duration own) {
        double ratio = (double) peer.toNanos() / own.toNanos();
        return String.format(Locale.ROOT, ratio < 2 ? "%.2fx" : "%.1fx", ratio);
    }

    /** Durations are shown in seconds. The row is also noted on standard error at once, as progress. */
    public void add(Object... cells) {
        List<String> row = Stream.of(cells)
                .map(cell -> cell instanceof Duration time
                        ? String.format(Locale.ROOT, "%.2f s", time.toNanos() / 1e9)
                        : cell.toString())
                .toList();
        rows.add(row);
        System.err.println(String.join(", ", row));
    }

    public void print() {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        List<List<String>> lines = new ArrayList<>(rows);
        lines.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
        System.out.println();
        for (List<String> line : lines) {
            System.out.println(IntStream.range(0, widths.length)
                    .mapToObj(column -> com.google.common.base.Strings.padEnd(line.get(column), widths[column], ' '))
                    .collect(Collectors.joining(" | ", "| ", " |")));
        }
        System.out.printf(
                "%n%d cores (%s), Java %s%n",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                Runtime.version().feature());
    }
}
