package dev.bobbin.tasks.ingest.sftp;

import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;

/** Turns the forms in which operators hold host keys into SHA-256 fingerprints. */
public final class HostKeys {
    private static final Pattern FINGERPRINT = Pattern.compile("SHA256:[A-Za-z0-9+/]{43}");
    private static final Pattern KEY = Pattern.compile("(?:ssh|ecdsa)-\\S+\\s+AAAA\\S+");

    private HostKeys() {}

    /** Reads a fingerprint or a public key, alone or in a line from {@code ssh-keygen -l} or {@code ssh-keyscan}. */
    public static String fingerprint(String text) throws IOException, GeneralSecurityException {
        Matcher fingerprint = FINGERPRINT.matcher(text);
        if (fingerprint.find()) {
            return fingerprint.group();
        }
        Matcher key = KEY.matcher(text);
        if (!key.find()) {
            throw new GeneralSecurityException("it is neither a SHA256: fingerprint nor a public key");
        }
        return fingerprint(PublicKeyEntry.parsePublicKeyEntry(key.group().replaceFirst("\\s+", " ")));
    }

    /** The keys that a file in the form of {@code known_hosts} trusts for one host, less those that it revokes. */
    public static Set<String> known(String file, String host, int port) throws IOException, GeneralSecurityException {
        Set<String> trusted = new LinkedHashSet<>();
        Set<String> revoked = new HashSet<>();
        for (KnownHostEntry line : KnownHostEntry.readKnownHostEntries(new StringReader(file), true)) {
            if (line.isHostMatch(host, port)) {
                (line.getMarker() == null ? trusted : revoked).add(fingerprint(line.getKeyEntry()));
            }
        }
        trusted.removeAll(revoked);
        return trusted;
    }

    private static String fingerprint(PublicKeyEntry key) throws IOException, GeneralSecurityException {
        return KeyUtils.getFingerPrint(
                key.resolvePublicKey(null, Collections.emptyMap(), PublicKeyEntryResolver.FAILING));
    }
}
