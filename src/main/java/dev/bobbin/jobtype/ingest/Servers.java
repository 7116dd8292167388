package dev.bobbin.jobtype.ingest;

import dev.bobbin.cluster.security.SecretFile;
import dev.bobbin.jobtype.ingest.ServerSettings.Server;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.ingest.remote.ServerAccess.Protocol;
import dev.bobbin.tasks.ingest.remote.ServerAccess.Setting;
import dev.bobbin.tasks.ingest.sftp.Algorithms;
import dev.bobbin.tasks.ingest.sftp.HostKeys;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Checks the operator's settings for a server, and turns them into what a connection needs. */
final class Servers {
    private static final Set<String> SCHEMES = Set.of("ftp", "ftpes", "ftps", "sftp");

    private final Map<String, Server> byName;

    Servers(ServerSettings settings) {
        this.byName = settings.byName();
    }

    /** Does no I/O. */
    Server named(String name) {
        Server server = byName.get(name);
        if (server == null) {
            // What looks like a URL may hold a password.
            String asked = name.contains("@") || name.contains(":")
                    ? "A request cannot carry an address"
                    : "There is no server " + Texts.quote(name);
            String remedy = byName.isEmpty()
                    ? "No server is set up. Ask"
                    : "Name one of " + Texts.cap(new TreeSet<>(byName.keySet()).toString(), 500) + ", or ask";
            throw JobException.invalid(asked + ". " + remedy + " the operator to set bobbin.servers.NAME.url.");
        }
        if (!isPlainUrl(server.url().strip())) {
            throw misconfigured(
                    name,
                    "url",
                    "must be ftp://, ftpes://, ftps:// or sftp://, then a host and perhaps a"
                            + " port. The account goes in .username and .password, and the folder in the request's sourcePath");
        }
        if (server.maxConnections() < 1) {
            throw misconfigured(name, "max-connections", "must be at least 1");
        }
        if (server.timeout().toMillis() < 1) {
            throw misconfigured(name, "timeout", "must be longer than zero");
        }
        if ((server.username().orElse("") + server.password().orElse(""))
                .chars()
                .anyMatch(c -> c == '\n' || c == '\r')) {
            throw misconfigured(name, "username or .password", "holds a line break, perhaps from the end of a file");
        }
        if (server.password().isPresent() && server.passwordFile().isPresent()) {
            throw misconfigured(name, "password", "cannot be set together with .password-file");
        }
        if (server.passphrase().isPresent() && server.passphraseFile().isPresent()) {
            throw misconfigured(name, "passphrase", "cannot be set together with .passphrase-file");
        }
        for (String algorithm : allowedAlgorithms(server)) {
            if (!Algorithms.isKnown(algorithm)) {
                throw misconfigured(
                        name,
                        "allow-algorithms",
                        "names " + Texts.quote(algorithm) + ", which is not an SSH algorithm that Bobbin supports. It"
                                + " takes names such as ssh-rsa, " + String.join(", ", Algorithms.weak())
                                + ", with commas between them");
            }
        }
        return server;
    }

    private static List<String> allowedAlgorithms(Server server) {
        return server.allowAlgorithms().orElse(List.of()).stream()
                .map(String::strip)
                .filter(algorithm -> !algorithm.isEmpty())
                .toList();
    }

    private static boolean isPlainUrl(String text) {
        try {
            URI url = new URI(text);
            return url.getScheme() != null
                    && SCHEMES.contains(url.getScheme().toLowerCase(Locale.ROOT))
                    && url.getHost() != null
                    && url.getPort() <= 65_535
                    && url.getUserInfo() == null
                    && url.getQuery() == null
                    && url.getPath().length() <= 1;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    ServerAccess access(String name, int maxEntries) {
        Server server = named(name);
        ServerAccess access = new ServerAccess()
                .with(Setting.NAME, name)
                .with(Setting.URL, server.url().strip())
                .with(Setting.CHARSET, server.charset().name())
                .with(Setting.VERIFY, server.verify())
                .with(Setting.CHECKSUMS, server.checksums())
                .with(Setting.TIMEOUT, server.timeout())
                .with(Setting.RETRY_FOR, server.retryFor())
                .with(Setting.MAX_ENTRIES, maxEntries);
        Map<Setting, Optional<String>> optional = Map.of(
                Setting.USERNAME, server.username(),
                Setting.PASSWORD,
                        server.passwordFile()
                                .map(file -> read(name, "password-file", file, SecretFile::password))
                                .or(server::password),
                Setting.PASSPHRASE,
                        server.passphraseFile()
                                .map(file -> read(name, "passphrase-file", file, SecretFile::password))
                                .or(server::passphrase),
                Setting.CERTIFICATE_NAME, server.certificateName(),
                Setting.PRIVATE_KEY, server.privateKey().map(file -> read(name, "private-key", file, SecretFile::text)),
                Setting.CERTIFICATE,
                        server.certificate().map(file -> read(name, "certificate", file, SecretFile::text)));
        for (Map.Entry<Setting, Optional<String>> setting : optional.entrySet()) {
            if (setting.getValue().isPresent()) {
                access = access.with(setting.getKey(), setting.getValue().get());
            }
        }
        if (access.protocol() != Protocol.SFTP) {
            return access;
        }
        if (server.username().isEmpty()) {
            throw misconfigured(name, "username", "is needed for SFTP");
        }
        List<String> algorithms = allowedAlgorithms(server);
        if (!algorithms.isEmpty()) {
            access = access.with(Setting.ALLOW_ALGORITHMS, String.join(",", algorithms));
        }
        return access.with(Setting.HOST_KEY, String.join(" ", hostKeys(name, server, access)));
    }

    private static Set<String> hostKeys(String name, Server server, ServerAccess access) {
        Set<String> fingerprints = new LinkedHashSet<>();
        try {
            for (String key : server.hostKey().orElse(List.of())) {
                fingerprints.add(HostKeys.fingerprint(key));
            }
            if (server.knownHosts().isPresent()) {
                String file = read(name, "known-hosts", server.knownHosts().get(), SecretFile::text);
                fingerprints.addAll(HostKeys.known(file, access.host(), access.port()));
            }
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw misconfigured(name, "host-key or .known-hosts", "cannot be read: " + e.getMessage());
        }
        return fingerprints;
    }

    private static String read(String name, String setting, String file, Function<SecretFile, String> content) {
        try {
            return content.apply(new SecretFile("bobbin.servers." + name + "." + setting, file));
        } catch (SecretFile.Unusable e) {
            Logger.getLogger(Servers.class).warn(e.getMessage());
            throw JobException.invalid(e.getMessage() + " Ask the operator to fix it, then rerun the job.");
        }
    }

    private static JobException misconfigured(String name, String setting, String problem) {
        return JobException.invalid(
                "The setting bobbin.servers." + name + "." + setting + " " + problem + ". Ask the operator to fix it.");
    }
}
