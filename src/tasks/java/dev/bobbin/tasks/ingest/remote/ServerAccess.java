package dev.bobbin.tasks.ingest.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;

/** All that it takes to use one server. It holds secrets, so it travels only in Hadoop's {@link Credentials}. */
public final class ServerAccess {
    private static final Text ALIAS = new Text("bobbin.ingest.server");

    /** The operator's settings, with files replaced by their content. */
    public enum Setting {
        NAME,
        URL,
        USERNAME,
        PASSWORD,
        CHARSET,
        PRIVATE_KEY,
        PASSPHRASE,
        /** Fingerprints, with spaces between them. */
        HOST_KEY,
        /** Names of SSH algorithms, with commas between them. */
        ALLOW_ALGORITHMS,
        CERTIFICATE,
        CERTIFICATE_NAME,
        VERIFY,
        CHECKSUMS,
        TIMEOUT,
        RETRY_FOR,
        /** The most entries that one listing may hold. */
        MAX_ENTRIES
    }

    /** A URL's scheme. */
    public enum Protocol {
        FTP(21),
        FTPES(21),
        FTPS(990),
        SFTP(22);

        private final int defaultPort;

        Protocol(int defaultPort) {
            this.defaultPort = defaultPort;
        }
    }

    private final Properties values = new Properties();

    public ServerAccess with(Setting key, Object value) {
        ServerAccess changed = new ServerAccess();
        changed.values.putAll(values);
        changed.values.setProperty(key.name(), value.toString());
        return changed;
    }

    public void addTo(Credentials credentials) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        values.store(bytes, null);
        credentials.addSecretKey(ALIAS, bytes.toByteArray());
    }

    public static ServerAccess from(Credentials credentials) throws IOException {
        byte[] secret = requireNonNull(credentials.getSecretKey(ALIAS), "The job came without its credentials");
        ServerAccess access = new ServerAccess();
        access.values.load(new ByteArrayInputStream(secret));
        return access;
    }

    public Optional<String> find(Setting key) {
        return Optional.ofNullable(values.getProperty(key.name()));
    }

    public String get(Setting key) {
        return requireNonNull(values.getProperty(key.name()), key.name());
    }

    /** Switches are on unless the operator turned them off. */
    public boolean isOn(Setting key) {
        return find(key).map(Boolean::parseBoolean).orElse(true);
    }

    /** The name under which the operator sets this, for messages. */
    public String setting(Setting key) {
        return "bobbin.servers." + get(Setting.NAME) + "."
                + key.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Protocol protocol() {
        return Protocol.valueOf(url().getScheme().toUpperCase(Locale.ROOT));
    }

    public String host() {
        return url().getHost().replaceAll("^\\[|]$", "");
    }

    public int port() {
        return url().getPort() < 0 ? protocol().defaultPort : url().getPort();
    }

    public Charset charset() {
        return find(Setting.CHARSET).map(Charset::forName).orElse(UTF_8);
    }

    public Duration timeout() {
        return Duration.parse(get(Setting.TIMEOUT));
    }

    public Duration retryFor() {
        return Duration.parse(get(Setting.RETRY_FOR));
    }

    /** A server reads the whole file before it answers with a checksum. This allows it 5 MB a second. */
    public Duration checksumTimeout(long size) {
        return timeout().plusSeconds(size / 5_000_000);
    }

    public void checkListing(String folder, int entries) throws RemoteException {
        if (entries > Integer.parseInt(get(Setting.MAX_ENTRIES))) {
            throw RemoteException.permanent("The folder " + folder + " has more than " + get(Setting.MAX_ENTRIES)
                    + " entries. Split it, or raise bobbin.ingest.max-files.");
        }
    }

    /** Some servers repeat a command that they did not understand. */
    public String withoutPassword(String reply) {
        return find(Setting.PASSWORD)
                .filter(password -> !password.isEmpty())
                .map(password -> reply.replaceAll("(?<!\\w)" + Pattern.quote(password) + "(?!\\w)", "***"))
                .orElse(reply);
    }

    private URI url() {
        return URI.create(get(Setting.URL));
    }

    @Override
    public String toString() {
        return "server '" + get(Setting.NAME) + "' (" + get(Setting.URL) + ")";
    }
}
