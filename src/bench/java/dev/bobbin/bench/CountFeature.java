package dev.bobbin.bench;

import java.util.List;
import java.util.Map;

/**
 * Something that a word count can be given or asked for.
 *
 * @param packing a command that writes the file {@code $OUT}, from the file {@code text} or its pieces in {@code parts}
 * @param unpacking the format's own tool, which writes the text of {@code $OUT} to standard output; empty if there is none
 */
record CountFeature(String name, String file, String packing, String unpacking, Map<String, Object> fields) {
    private static final String AS_IT_IS = "cp text $OUT";

    /** The first is the one that the others are compared with. */
    static final List<CountFeature> ALL = List.of(
            format("plain", "text.log", AS_IT_IS, ""),
            format("gzip", "text.gz", "gzip <text >$OUT", "gzip -dc $OUT"),
            format("bzip2", "text.bz2", "bzip2 <text >$OUT", "bzip2 -dc $OUT"),
            format("xz", "text.xz", "xz -1 <text >$OUT", "xz -dc $OUT"),
            format("zstd", "text.zst", "zstd <text >$OUT", "zstd -dc $OUT"),
            format("lz4", "text.lz4", "lz4 <text >$OUT", "lz4 -dc $OUT"),
            format("zip", "text.zip", "jar --create --no-manifest --file $OUT parts", "unzip -p $OUT"),
            format("tar.gz", "text.tar.gz", "tar -czf $OUT parts", "tar -xzOf $OUT"),
            format("utf-16", "text.txt", "iconv -f UTF-8 -t UTF-16 text >$OUT", "iconv -f UTF-16 -t UTF-8 $OUT"),
            format("colours", "text.log", "sed -E 's/[^ ]+/\\x1b[32m&\\x1b[0m/2' text >$OUT", ""),
            option("table", "outputLayout"),
            option("whitespace", "tokenizer"),
            option("chinese", "tokenizer"),
            option("unicode", "tokenizer"));

    /** Whether its counts must equal those of the plain text. */
    boolean keepsTheWords() {
        return !fields.containsKey("tokenizer");
    }

    private static CountFeature format(String name, String file, String packing, String unpacking) {
        return new CountFeature(name, file, packing, unpacking, Map.of());
    }

    private static CountFeature option(String value, String field) {
        return new CountFeature(value, "text.log", AS_IT_IS, "", Map.of(field, value));
    }
}
