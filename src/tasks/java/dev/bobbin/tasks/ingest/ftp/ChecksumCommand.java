package dev.bobbin.tasks.ingest.ftp;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One of the several FTP extensions that give a file's checksum. */
final class ChecksumCommand {
    private static final List<ChecksumCommand> BY_PREFERENCE = Arrays.asList(
            new ChecksumCommand("XCRC", "CRC32", 8),
            new ChecksumCommand("XSHA256", "SHA-256", 64),
            new ChecksumCommand("XSHA1", "SHA-1", 40),
            new ChecksumCommand("XMD5", "MD5", 32),
            new ChecksumCommand("MD5", "MD5", 32),
            new ChecksumCommand("XSHA512", "SHA-512", 128));

    final String algorithm;
    private final String verb;
    private final int digits;

    private ChecksumCommand(String verb, String algorithm, int digits) {
        this.verb = verb;
        this.algorithm = algorithm;
        this.digits = digits;
    }

    static Optional<ChecksumCommand> among(Map<String, String> features) {
        // HASH lists its algorithms, with a star on the one in force.
        List<String> hashes = Arrays.asList(
                features.getOrDefault("HASH", "").toUpperCase(Locale.ROOT).split(";", -1));
        for (ChecksumCommand known : BY_PREFERENCE) {
            if (hashes.contains(known.algorithm + "*")) {
                return Optional.of(new ChecksumCommand("HASH", known.algorithm, known.digits));
            }
        }
        return BY_PREFERENCE.stream()
                .filter(known -> features.containsKey(known.verb))
                .findFirst();
    }

    String commandFor(String file) {
        // The X commands take offsets after the name.
        return verb + " " + (verb.startsWith("X") && file.contains(" ") ? '"' + file + '"' : file);
    }

    Optional<String> read(Reply reply, String file) {
        if (!reply.isDone()) {
            return Optional.empty();
        }
        String text = reply.text().replace(file.trim(), " ").trim().toLowerCase(Locale.ROOT);
        if (verb.equals("XCRC") && text.matches("[0-9a-f]{1,7}")) {
            return Optional.of("00000000".substring(text.length()) + text);
        }
        return Arrays.stream(text.split("\\s+", -1))
                .filter(word -> word.length() == digits && word.matches("[0-9a-f]+"))
                .findFirst();
    }
}
