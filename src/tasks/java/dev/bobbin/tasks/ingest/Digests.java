package dev.bobbin.tasks.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Locale;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.util.StringUtils;

/** Checksums, in the form that servers and manifests have them. */
public final class Digests {
    static final String CRC32 = "CRC32";

    // CRC-32's polynomial, with x^0 in the highest bit.
    private static final int POLYNOMIAL = 0xEDB88320;
    private static final int ONE = 1 << 31;

    private Digests() {}

    static MessageDigest start(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static String finish(MessageDigest digest) {
        return StringUtils.byteToHexString(digest.digest());
    }

    /** Reads the stream to its end. */
    static String of(InputStream in, String algorithm) throws IOException {
        if (algorithm.equals(CRC32)) {
            CheckedInputStream checked = new CheckedInputStream(in, new java.util.zip.CRC32());
            IOUtils.consume(checked);
            return String.format("%08x", checked.getChecksum().getValue());
        }
        MessageDigest digest = start(algorithm);
        IOUtils.consume(new DigestInputStream(in, digest));
        return finish(digest);
    }

    /** Whether the stream has the bytes that a manifest's checksum stands for. */
    public static boolean matches(InputStream in, String labelled) throws IOException {
        String algorithm = labelled.split(":", 2)[0].toUpperCase(Locale.ROOT).replace("SHA", "SHA-");
        return labelled(algorithm, of(in, algorithm)).equals(labelled);
    }

    /** A short name, fit for any file system, that no other text has. */
    static String fileName(String text) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(start("SHA-256").digest(text.getBytes(UTF_8)));
    }

    static String labelled(String algorithm, String hex) {
        return algorithm.toLowerCase(Locale.ROOT).replace("-", "") + ":" + hex;
    }

    /** The CRC-32 of two runs of bytes, one after the other: the first's is shifted past the second, and added. */
    static int joinCrcs(int first, int second, long secondLength) {
        int shifted = first;
        int power = ONE >>> 8;
        for (long left = secondLength; left > 0; left >>= 1) {
            if ((left & 1) == 1) {
                shifted = multiply(shifted, power);
            }
            power = multiply(power, power);
        }
        return shifted ^ second;
    }

    private static int multiply(int left, int right) {
        int product = 0;
        int term = right;
        for (int bit = ONE; bit != 0; bit >>>= 1) {
            if ((left & bit) != 0) {
                product ^= term;
            }
            term = (term >>> 1) ^ ((term & 1) == 0 ? 0 : POLYNOMIAL);
        }
        return product;
    }
}
