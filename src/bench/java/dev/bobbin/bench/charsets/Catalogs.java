package dev.bobbin.bench.charsets;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the translated messages in a folder of gettext catalogs, such as Debian's {@code /usr/share/locale}. */
final class Catalogs {
    private static final int MAGIC = 0x950412DE;
    private static final Pattern CHARSET = Pattern.compile("charset=([\\w-]+)");

    /** Long lists of foreign names, used only for a language that has little else. */
    private static final Pattern NAME_LISTS = Pattern.compile("iso_(?!3166-1).*|xkeyboard.*");

    private static final int FEW_MESSAGES = 1000;

    private Catalogs() {}

    static Set<String> messages(Path locales, String language) throws IOException {
        Set<String> messages = new TreeSet<>();
        try (Stream<Path> files = Files.list(locales.resolve(language).resolve("LC_MESSAGES"))) {
            for (Path file : files.sorted(
                            Comparator.comparing(Catalogs::isNameList).thenComparing(Path::toString))
                    .toList()) {
                if (!isNameList(file) || messages.size() < FEW_MESSAGES) {
                    read(ByteBuffer.wrap(Files.readAllBytes(file)), messages);
                }
            }
        }
        return messages;
    }

    private static boolean isNameList(Path file) {
        return NAME_LISTS.matcher(file.getFileName().toString()).matches();
    }

    private static void read(ByteBuffer catalog, Set<String> messages) {
        if (catalog.getInt(0) != MAGIC) {
            catalog.order(ByteOrder.LITTLE_ENDIAN);
        }
        Matcher header = CHARSET.matcher(entry(catalog, 0, StandardCharsets.ISO_8859_1));
        if (header.find() && Charset.isSupported(header.group(1))) {
            for (int index = 1; index < catalog.getInt(8); index++) {
                // An underscore marks a menu's shortcut key.
                messages.add(
                        entry(catalog, index, Charset.forName(header.group(1))).replace("_", ""));
            }
        }
    }

    private static String entry(ByteBuffer catalog, int index, Charset charset) {
        int row = catalog.getInt(16) + 8 * index;
        return charset.decode(catalog.slice(catalog.getInt(row + 4), catalog.getInt(row)))
                .toString();
    }
}
