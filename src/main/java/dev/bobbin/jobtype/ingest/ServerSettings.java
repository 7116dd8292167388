package dev.bobbin.jobtype.ingest;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithConverter;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithParentName;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The FTP and SFTP servers that requests may name. */
@ConfigMapping(prefix = "bobbin.servers")
public interface ServerSettings {
    @WithParentName
    Map<String, Server> byName();

    /** One server and the account on it. Files are on the service's disk, and are read anew for each job. */
    interface Server {
        /** {@code ftp://}, {@code ftpes://}, {@code ftps://} or {@code sftp://}, a host, and perhaps a port. */
        String url();

        Optional<String> username();

        Optional<String> password();

        Optional<String> passwordFile();

        /** Of file names. */
        @WithDefault("UTF-8")
        Charset charset();

        /** Over all tasks and jobs. */
        @WithDefault("16")
        int maxConnections();

        /** A file with an SSH private key. */
        Optional<String> privateKey();

        Optional<String> passphrase();

        Optional<String> passphraseFile();

        /** Fingerprints or public keys. */
        Optional<List<String>> hostKey();

        /** A file in the form of OpenSSH's {@code known_hosts}. */
        Optional<String> knownHosts();

        /** SSH algorithms of any kind to use with this server besides the defaults. */
        Optional<List<String>> allowAlgorithms();

        /** A PEM file of certificates to trust instead of the JVM's authorities. */
        Optional<String> certificate();

        /** The name to expect in the certificate, if not the URL's host. */
        Optional<String> certificateName();

        /** Whether to verify the certificate or the host key. */
        @WithDefault("true")
        boolean verify();

        /** Whether to ask for checksums where the server offers them. */
        @WithDefault("true")
        boolean checksums();

        /** The zone of the times that it gives its files. Setting it vouches for its clock, which is then not read. */
        Optional<@WithConverter(TimeZoneConverter.class) ZoneId> timeZone();

        /** Whether its clock may be read by making an empty file or folder on it. */
        @WithDefault("true")
        boolean clockProbe();

        /** The longest silence on a connection. */
        @WithDefault("PT60S")
        Duration timeout();

        /** How long a task keeps trying a server that is full or unreachable. */
        @WithDefault("PT2M")
        Duration retryFor();
    }
}
