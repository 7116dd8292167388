package dev.bobbin.tasks.text.read;

import java.util.ArrayList;
import java.util.List;

/**
 * The lines that start in a range of a file's stored bytes: what one thread reads in one go. Files are cut on a fixed
 * grid, and splits hold whole sections, so no count or charset depends on the split size.
 */
public final class Section {
    private final TextFile file;
    private final long start;
    private final long end;

    public Section(TextFile file, long start, long end) {
        this.file = file;
        this.start = start;
        this.end = end;
    }

    /** At least one section. The size is a multiple of four, so that no UTF-16 or UTF-32 unit is cut. */
    public static List<Section> cut(TextFile file, long size) {
        List<Section> sections = new ArrayList<>();
        long start = 0;
        for (; file.size() - start > size; start += size) {
            sections.add(new Section(file, start, start + size));
        }
        sections.add(new Section(file, start, file.size()));
        return sections;
    }

    public TextFile file() {
        return file;
    }

    public long start() {
        return start;
    }

    public long end() {
        return end;
    }

    public long length() {
        return end - start;
    }

    /** The last section also takes whatever was appended after the file was listed. */
    long limit() {
        return end == file.size() ? Long.MAX_VALUE : end;
    }
}
