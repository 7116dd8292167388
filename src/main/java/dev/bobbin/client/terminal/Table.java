package dev.bobbin.client.terminal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Columns that line up whatever script their cells are in. */
public final class Table {
    private static final String GAP = "  ";
    /** A longer cell pushes its own row out, and leaves the others narrow. */
    private static final int MAX_WIDTH = 48;

    private final String indent;
    private final Set<Integer> rightAligned;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String indent, Integer... rightAligned) {
        this.indent = indent;
        this.rightAligned = Set.of(rightAligned);
    }

    public void add(String... cells) {
        rows.add(Stream.of(cells).map(SafeText::line).toList());
    }

    public void print(PrintWriter out) {
        Map<Integer, Integer> widths = new HashMap<>();
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths.merge(column, Math.min(SafeText.width(row.get(column)), MAX_WIDTH), Math::max);
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int column = 0; column < row.size(); column++) {
                String cell = row.get(column);
                String padding = " ".repeat(Math.max(0, widths.getOrDefault(column, 0) - SafeText.width(cell)));
                line.append(rightAligned.contains(column) ? padding + cell : cell + padding)
                        .append(GAP);
            }
            out.println(line.toString().stripTrailing());
        }
    }
}
