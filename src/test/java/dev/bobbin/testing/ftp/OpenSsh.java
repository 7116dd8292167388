package dev.bobbin.testing.ftp;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.Ports;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Debian's sshd, as {@code .ci/ftp-servers} unpacks it, run as this user. It serves SFTP to those with a key. */
public final class OpenSsh implements TestServer {
    private static final Path NSS_WRAPPER = Vsftpd.LIBRARIES.resolve("libnss_wrapper.so");

    private final Path root;
    // Also the account's home: StrictModes checks the folders above authorized_keys only as far as that.
    private final Path folder;
    private final Process process;
    private final Map<String, String> settings;

    /** A further line, such as {@code Ciphers 3des-cbc}, replaces this class's own lines with the same keyword. */
    public OpenSsh(Path root, String... moreConfigLines) throws IOException {
        if (!isUnpacked()) {
            throw new IOException("There is no sshd. Run .ci/ftp-servers first.");
        }
        this.root = root;
        this.folder = ServerFiles.newFolder("sshd");
        int port = Ports.free();
        writeAccounts();
        // sshd would split a path with spaces in it, and expand a percent sign.
        Files.createSymbolicLink(folder.resolve("served"), root.toAbsolutePath());
        Files.createFile(
                folder.resolve("authorized_keys"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        List<String> conf = new ArrayList<>(List.of(
                "ListenAddress 127.0.0.1:" + port,
                "PidFile none",
                "AuthorizedKeysFile authorized_keys",
                "Subsystem sftp internal-sftp -d served"));
        List<String> hostKeys = new ArrayList<>();
        // The DSA key is offered only if HostKeyAlgorithms names ssh-dss.
        for (String type : List.of("ed25519", "ecdsa", "rsa", "dsa")) {
            Path key = generateKey("host", type);
            conf.add("HostKey \"" + key + "\"");
            hostKeys.add(publicKey(key));
        }
        settings = Map.of(
                "url",
                "sftp://127.0.0.1:" + port,
                "username",
                USER,
                "private-key",
                newUserKey("ed25519").toString(),
                "host-key",
                String.join(",", hostKeys));
        Path file = Files.write(folder.resolve("sshd_config"), overridden(conf, moreConfigLines));
        process = start("sbin/sshd", "-D", "-e", "-f", file.toString());
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        await("sshd listens")
                .pollInterval(Duration.ofMillis(10))
                .until(() -> !process.isAlive() || Ports.isListening(port));
        assertThat(process.isAlive()).as("sshd runs; see %s", folder).isTrue();
    }

    /** For {@code @EnabledIf}. In CI a missing sshd is a failure. */
    public static boolean isExpected() {
        return isUnpacked() || System.getenv("BOBBIN_CI") != null;
    }

    private static boolean isUnpacked() {
        return Vsftpd.program("sbin/sshd").isPresent() && Files.exists(NSS_WRAPPER);
    }

    /** sshd sees these accounts in place of the machine's: ours under the tests' name, and one to drop root for. */
    private void writeAccounts() throws IOException {
        Object uid = Files.getAttribute(folder, "unix:uid");
        Object gid = Files.getAttribute(folder, "unix:gid");
        Files.write(
                folder.resolve("passwd"),
                List.of(
                        "%s:*:%s:%s::%s:/bin/sh".formatted(USER, uid, gid, folder),
                        "sshd:*:65534:65534::/run/sshd:/usr/sbin/nologin"));
        Files.writeString(folder.resolve("group"), "%s:*:%s:\n".formatted(USER, gid));
        if (uid.equals(0)) {
            // Only as root does it confine logins to this empty folder. The path is compiled in, and gone after a boot.
            Files.createDirectories(
                    Path.of("/run/sshd"),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
        }
    }

    /** sshd keeps the first value that it reads, but a Match block must come last. */
    private static List<String> overridden(List<String> own, String... more) {
        List<String> keywords = Stream.of(more)
                .map(OpenSsh::keyword)
                .takeWhile(keyword -> !keyword.equals("match"))
                .toList();
        return Stream.concat(own.stream().filter(line -> !keywords.contains(keyword(line))), Stream.of(more))
                .toList();
    }

    private static String keyword(String line) {
        return line.strip().split("[\\s=]", 2)[0].toLowerCase(Locale.ROOT);
    }

    /** The file of a new private key that may log in. The type is one of {@code ssh-keygen -t}. */
    public Path newUserKey(String type) throws IOException {
        Path key = generateKey("user", type);
        Files.writeString(folder.resolve("authorized_keys"), publicKey(key) + "\n", APPEND);
        return key;
    }

    private Path generateKey(String owner, String type) throws IOException {
        Path key = Files.createTempDirectory(folder, owner + "-").resolve(type);
        List<String> arguments = new ArrayList<>(List.of("-q", "-t", type, "-N", "", "-C", "", "-f", key.toString()));
        if (type.equals("rsa")) {
            // The default size takes seconds to make.
            arguments.addAll(List.of("-b", "2048"));
        }
        Process keygen = start("bin/ssh-keygen", arguments.toArray(String[]::new));
        assertThat(keygen.onExit().join().exitValue())
                .as("ssh-keygen's exit code; see %s", folder)
                .isZero();
        return key;
    }

    private static String publicKey(Path privateKey) throws IOException {
        return Files.readString(Path.of(privateKey + ".pub")).strip();
    }

    private Process start(String program, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Vsftpd.program(program).orElseThrow().toString())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(folder.resolve("sshd.log").toFile()));
        builder.command().addAll(List.of(arguments));
        Map<String, String> environment = builder.environment();
        environment.put("LD_LIBRARY_PATH", Vsftpd.LIBRARIES.toString());
        environment.put("LD_PRELOAD", NSS_WRAPPER.getFileName().toString());
        environment.put("NSS_WRAPPER_PASSWD", folder.resolve("passwd").toString());
        environment.put("NSS_WRAPPER_GROUP", folder.resolve("group").toString());
        return builder.start();
    }

    /** What sshd has logged so far. */
    public String log() throws IOException {
        return Files.readString(folder.resolve("sshd.log"));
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
