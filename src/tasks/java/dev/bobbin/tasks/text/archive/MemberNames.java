package dev.bobbin.tasks.text.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.text.charset.CharsetChoice;
import dev.bobbin.tasks.text.charset.DetectingDecoder;
import dev.bobbin.tasks.text.read.TextFile;
import dev.bobbin.tasks.text.read.TextReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a path of a member's name, which most archivers write in their machine's charset without saying which. */
public final class MemberNames {
    private final TextFile archive;
    private final List<String> preferredCharsets;

    public MemberNames(TextFile archive, List<String> preferredCharsets) {
        this.archive = archive;
        this.preferredCharsets = preferredCharsets;
    }

    /** Without the leading slash or dot of some archives. */
    static String path(String name) {
        return Stream.of(name.split("/"))
                .filter(step -> !step.isEmpty() && !step.equals("."))
                .collect(Collectors.joining("/"));
    }

    String decode(byte[] name) throws IOException {
        String asUtf8 = new String(name, UTF_8);
        if (asUtf8.indexOf('\uFFFD') < 0) {
            return asUtf8;
        }
        ByteArrayOutputStream utf8 = new ByteArrayOutputStream();
        new DetectingDecoder(
                        new CharsetChoice(preferredCharsets, () -> new byte[0]),
                        (bytes, from, to) -> utf8.write(bytes, from, to - from),
                        new TextReport(archive))
                .decode(name, 0, name.length, false);
        return new String(utf8.toByteArray(), UTF_8).replace("\n", "");
    }
}
