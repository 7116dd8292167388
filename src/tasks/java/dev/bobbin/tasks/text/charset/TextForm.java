package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.text.compression.Compression;
import dev.bobbin.tasks.text.read.TextFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a file's first bytes say about all of it. */
public final class TextForm {
    private static final Map<Charset, String> MARKS = new ConcurrentHashMap<>();

    /** Null if the charset is based on ASCII and is still to be found, line by line. */
    public final @Nullable Charset charset;

    public final int markBytes;

    private TextForm(@Nullable Charset charset, int markBytes) {
        this.charset = charset;
        this.markBytes = markBytes;
    }

    /** Throws if the file is not text, or is plainly not in the declared charset. */
    public static TextForm of(TextFile file, byte[] head, @Nullable Charset declared) throws TaskException {
        Charset marked = marked(head);
        if (marked != null) {
            if (declared != null && !fits(declared, marked)) {
                throw wrongCharset(file, declared, "it starts with the byte-order mark of " + marked);
            }
            return new TextForm(
                    declared == null && marked.equals(UTF_8) ? null : marked,
                    mark(marked).length());
        }
        String format = BinaryFiles.knownFormat(head);
        if (format != null) {
            throw binary(file, format);
        }
        Charset wide = WideText.detect(head);
        if (declared != null && Charsets.unitBytes(declared) > 1) {
            return new TextForm(declaredWide(file, head, declared, wide), 0);
        }
        if (wide != null && declared != null) {
            throw wrongCharset(file, declared, "it is " + wide);
        }
        if (wide == null && (declared == null || Charsets.isAsciiBased(declared)) && BinaryFiles.looksBinary(head)) {
            throw binary(file, "a binary file");
        }
        return new TextForm(declared != null ? declared : wide != null ? wide : CharsetGuess.shifting(head), 0);
    }

    public static TaskException wrongCharset(TextFile file, Charset declared, String evidence) {
        return file.unreadable(
                "is not " + declared + " text: " + evidence + ". Name its charset in encoding, or use auto.", null);
    }

    public static TaskException binary(TextFile file, String what) {
        return file.unreadable(
                "is " + what + ", not text. Leave it out with exclude, or convert it to text first.", null);
    }

    public boolean isAsciiBased() {
        return charset == null || Charsets.isAsciiBased(charset);
    }

    /** Null if a line cannot be decoded without those before it. */
    public byte @Nullable [] lineFeed(Compression compression) {
        if (isAsciiBased()) {
            return new byte[] {'\n'};
        }
        // Inside a compressed block there is no telling where a wide unit starts.
        return charset != null && Charsets.WIDE.contains(charset) && compression == Compression.NONE
                ? "\n".getBytes(charset)
                : null;
    }

    private static Charset declaredWide(TextFile file, byte[] head, Charset declared, @Nullable Charset seen)
            throws TaskException {
        if (seen != null && fits(declared, seen)) {
            return seen;
        }
        // Which byte order looks like text depends on the characters that this Java knows. Spaces and line ends do not.
        boolean looksAsDeclared = seen != null
                && marked(head) == null
                && Charsets.WIDE.contains(declared)
                && separators(head, declared) > separators(head, seen);
        if (seen != null && head.length >= 8 && !looksAsDeclared) {
            throw wrongCharset(file, declared, "it is " + seen);
        }
        if (seen == null && WideText.isRuledOut(head)) {
            throw wrongCharset(file, declared, "its spaces and line ends are single bytes");
        }
        if (Charsets.WIDE.contains(declared)) {
            return declared;
        }
        return Charsets.unitBytes(declared) == 2 ? StandardCharsets.UTF_16BE : Charsets.UTF_32BE;
    }

    private static long separators(byte[] head, Charset charset) {
        return new String(head, charset)
                .chars()
                .filter(unit -> unit == ' ' || unit == '\n')
                .count();
    }

    /** UTF-16 and UTF-32 without a byte order fit either. */
    private static boolean fits(Charset declared, Charset seen) {
        return declared.equals(seen)
                || (Charsets.unitBytes(declared) > 1
                        && !Charsets.WIDE.contains(declared)
                        && Charsets.unitBytes(declared) == Charsets.unitBytes(seen))
                || (seen.equals(Charsets.GB18030) && declared.name().startsWith("GB"));
    }

    private static @Nullable Charset marked(byte[] head) {
        return Stream.concat(Charsets.WIDE.stream(), Stream.of(UTF_8, Charsets.GB18030))
                .filter(charset -> Charsets.hasAt(head, 0, mark(charset)))
                .findFirst()
                .orElse(null);
    }

    private static String mark(Charset charset) {
        return MARKS.computeIfAbsent(
                charset, unknown -> new String("\uFEFF".getBytes(unknown), StandardCharsets.ISO_8859_1));
    }
}
