package dev.bobbin.cluster.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** A file that a setting names. Each call opens it by its name, so a replaced file or link is seen at once. */
public record SecretFile(String setting, String file) {
    /** Far above any key, and enough for a {@code known_hosts} of thousands of servers. */
    private static final int MAX_BYTES = 8 << 20;

    private static final CharMatcher LINE_BREAK = CharMatcher.anyOf("\r\n");
    private static final CharMatcher SPACE = CharMatcher.whitespace();

    /** Its message names the setting, but neither the file, which may be a secret pasted in its place, nor the content. */
    public static final class Unusable extends RuntimeException {
        private Unusable(String setting, String problem) {
            super("The setting " + setting + " " + problem + ".");
        }
    }

    /** A token or a key, of which no space is part. */
    public String token() {
        return oneLine(SPACE);
    }

    public String password() {
        String line = oneLine(LINE_BREAK);
        if (!SPACE.trimFrom(line).equals(line)) {
            throw new Unusable(
                    setting,
                    "names a file whose line starts or ends with a space. Remove it or, if it is part of the password,"
                            + " use " + setting.replaceFirst("-file$", "") + " instead");
        }
        return line;
    }

    /** A file of keys or certificates, whose comments may be in any charset. */
    public String text() {
        return read(ISO_8859_1);
    }

    private String oneLine(CharMatcher padding) {
        String line = padding.trimFrom(read(UTF_8));
        if (line.isEmpty()) {
            throw new Unusable(setting, "names an empty file");
        }
        if (LINE_BREAK.matchesAnyOf(line)) {
            throw new Unusable(setting, "names a file of several lines. Leave only the secret in it");
        }
        if (line.contains("\0")) {
            throw notText();
        }
        return line;
    }

    /** Windows editors put a byte-order mark first, and PowerShell writes UTF-16. */
    private String read(Charset unmarked) {
        try (BOMInputStream in = BOMInputStream.builder()
                .setPath(Path.of(file.strip()))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new Unusable(setting, "names a file of more than " + (MAX_BYTES >> 20) + " MB");
            }
            Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : unmarked;
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw notText();
        } catch (IOException | InvalidPathException e) {
            throw new Unusable(
                    setting,
                    "must name a file that the service can read ("
                            + e.getClass().getSimpleName() + ")");
        }
    }

    private Unusable notText() {
        return new Unusable(setting, "names a file that is not UTF-8 text. Save it as UTF-8");
    }
}
