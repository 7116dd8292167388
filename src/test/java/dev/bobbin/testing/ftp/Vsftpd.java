package dev.bobbin.testing.ftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.Ports;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Debian's vsftpd, as {@code .ci/ftp-servers} unpacks it or as installed, run as this user. */
public final class Vsftpd implements TestServer {
    private static final Path UNPACKED = Path.of(
            System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
            "bobbin/ftp-servers");
    static final Path LIBRARIES = UNPACKED.resolve("libraries");

    private final Path root;
    private final Process process;
    private final Map<String, String> settings = new HashMap<>();

    /** With TLS it keeps its default of demanding that data connections resume the control connection's session. */
    public Vsftpd(Path root, boolean tls) throws IOException, GeneralSecurityException {
        this(root, tls, Map.of());
    }

    /** A further line, such as {@code use_localtime=YES}, overrides any earlier one for the same option. */
    public Vsftpd(Path root, boolean tls, Map<String, String> environment, String... moreConfigLines)
            throws IOException, GeneralSecurityException {
        this.root = root;
        int port = Ports.free();
        Path folder = ServerFiles.newFolder("vsftpd");
        // Without root it has only anonymous logins and no chroot, so the password must not be guessable.
        String password = UUID.randomUUID().toString();
        String conf = """
                listen=YES
                listen_address=127.0.0.1
                listen_port=%d
                run_as_launching_user=YES
                seccomp_sandbox=NO
                isolate=NO
                isolate_network=NO
                max_per_ip=0
                delay_failed_login=0
                anonymous_enable=YES
                anon_root=%s
                ftp_username=nobody
                anon_world_readable_only=NO
                secure_email_list_enable=YES
                email_password_file=%s
                write_enable=YES
                anon_mkdir_write_enable=YES
                anon_other_write_enable=YES
                """.formatted(port, root, Files.writeString(folder.resolve("passwords"), password + "\n"));
        settings.putAll(Map.of(
                "url",
                (tls ? "ftpes" : "ftp") + "://127.0.0.1:" + port,
                "username",
                "anonymous",
                "password",
                password));
        if (tls) {
            TestCertificate certificate = TestCertificate.shared();
            conf += """
                    ssl_enable=YES
                    allow_anon_ssl=YES
                    force_anon_logins_ssl=YES
                    force_anon_data_ssl=YES
                    require_ssl_reuse=YES
                    rsa_cert_file=%s
                    rsa_private_key_file=%s
                    """.formatted(certificate.certificate(), certificate.key());
            settings.put("certificate", certificate.certificate().toString());
        }
        conf += String.join("\n", moreConfigLines) + "\n";
        Path program = program("sbin/vsftpd")
                .orElseThrow(() -> new IOException("There is no vsftpd. Run .ci/ftp-servers first."));
        ProcessBuilder builder = new ProcessBuilder(
                        program.toString(),
                        Files.writeString(folder.resolve("vsftpd.conf"), conf).toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("vsftpd.log").toFile());
        builder.environment().put("LD_LIBRARY_PATH", LIBRARIES.toString());
        builder.environment().putAll(environment);
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        await("vsftpd listens")
                .pollInterval(Duration.ofMillis(10))
                .until(() -> !process.isAlive() || Ports.isListening(port));
        assertThat(process.isAlive()).as("vsftpd runs; see %s", folder).isTrue();
    }

    /** A program such as {@code bin/rclone}, from a package that is unpacked or installed. */
    public static Optional<Path> program(String name) {
        return Stream.of(UNPACKED.resolve("usr"), Path.of("/usr"))
                .map(prefix -> prefix.resolve(name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    @Override
    public Map<String, String> settings() {
        return settings;
    }

    @Override
    public Path root() {
        return root;
    }

    @Override
    public String remote(Path local) {
        return local.toString();
    }

    @Override
    public void close() {
        List<ProcessHandle> sessions = process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly().onExit().join();
        sessions.forEach(ProcessHandle::destroyForcibly);
    }
}
