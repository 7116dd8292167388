package dev.bobbin.testing.ftp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** A small FTP server in the manner of vsftpd, with its files in memory, in which a test can replace any command. */
public final class ScriptedFtp implements AutoCloseable {
    public static final Instant LONG_AGO = Instant.parse("2024-05-20T10:15:30Z");

    private static final DateTimeFormatter MDTM =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmss").withZone(ZoneOffset.UTC);

    /** A file's bytes and time. */
    public static final class File {
        public final byte[] content;
        public final Instant time;

        File(byte[] content, Instant time) {
            this.content = content;
            this.time = time;
        }
    }

    /** Answers one command; {@link Session#usual} gives the usual answer. */
    public interface Script {
        void answer(Session session, String argument) throws Exception;
    }

    public final NavigableMap<String, File> files = new java.util.concurrent.ConcurrentSkipListMap<>();
    public final Queue<String> commands = new ConcurrentLinkedQueue<>();
    public final Set<Session> sessions = ConcurrentHashMap.newKeySet();
    public final AtomicInteger mostSessions = new AtomicInteger();

    /** By how much the times that it gives new files are ahead of this machine's clock. */
    public volatile Duration clockLead = Duration.ZERO;

    private final Map<String, Script> scripts = new ConcurrentHashMap<>();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Charset charset = UTF_8;

    public ScriptedFtp() throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    threads.execute(new Session(listener.accept())::serve);
                }
            } catch (IOException | RejectedExecutionException closed) {
                // The test is over.
            }
        });
    }

    public Map<String, String> settings() {
        return Map.of(
                "url",
                "ftp://127.0.0.1:" + listener.getLocalPort(),
                "username",
                TestServer.USER,
                "password",
                TestServer.PASSWORD,
                "charset",
                charset.name());
    }

    public void speak(Charset names) {
        charset = names;
    }

    /** The verb {@code HELLO} stands for the greeting. */
    public void on(String verb, Script script) {
        scripts.put(verb, script);
    }

    public void put(String path, String text) {
        put(path, text.getBytes(UTF_8), LONG_AGO);
    }

    public void put(String path, byte[] content, Instant time) {
        files.put(path, new File(content, time));
    }

    public Instant now() {
        return Instant.now().plus(clockLead);
    }

    /** The arguments of the commands with this verb, in order. */
    public List<String> received(String verb) {
        return commands.stream()
                .filter(command -> (command + " ").startsWith(verb + " "))
                .map(command -> command.substring(Math.min(command.length(), verb.length() + 1)))
                .toList();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        sessions.forEach(Session::hangUp);
        threads.shutdownNow();
    }

    /** One control connection. */
    public final class Session {
        private final Socket control;
        private BufferedReader in;
        private ServerSocket passive;
        private String verb = "HELLO";
        private String argument = "";
        private String folder = "/";
        private String renamed = "";
        private int offset;

        private Session(Socket control) {
            this.control = control;
        }

        private void serve() {
            sessions.add(this);
            try {
                control.setTcpNoDelay(true);
                in = new BufferedReader(new InputStreamReader(control.getInputStream(), charset));
                for (String line = verb; line != null; line = in.readLine()) {
                    commands.add(line);
                    String[] words = line.split(" ", 2);
                    verb = words[0];
                    argument = words.length > 1 ? words[1] : "";
                    scripts.getOrDefault(verb, (session, ignored) -> usual()).answer(this, argument);
                }
            } catch (Exception ended) {
                // The client or the script hung up.
            } finally {
                hangUp();
            }
        }

        public void usual() throws IOException {
            File file = files.get(argument);
            if (file == null && Set.of("SIZE", "MDTM", "RETR", "DELE", "RNFR").contains(verb)) {
                reply("550 No such file.");
                return;
            }
            switch (verb) {
                case "HELLO" -> reply("220 Ready.");
                case "USER" -> reply("331 Password, please.");
                case "PASS" -> reply(argument.equals(TestServer.PASSWORD) ? "230 Welcome." : "530 Login incorrect.");
                case "FEAT" -> reply("211-Features:\r\n SIZE\r\n MDTM\r\n REST STREAM\r\n211 End");
                case "TYPE" -> {
                    mostSessions.accumulateAndGet(sessions.size(), Math::max);
                    reply("200 Binary.");
                }
                case "PWD" -> reply("257 \"/\"");
                case "CWD" -> changeFolder(argument.replaceFirst("/?\\.?$", "") + "/");
                case "EPSV" -> reply("229 Passive (|||" + listen() + "|)");
                case "REST" -> {
                    offset = Integer.parseInt(argument);
                    reply("350 Restarting.");
                }
                case "SIZE" -> reply("213 " + file.content.length);
                case "MDTM" -> reply("213 " + MDTM.format(file.time));
                case "LIST" -> send(listing(argument.equals("-a")), "226 Done.");
                case "RETR" -> send(rest(), "226 Done.");
                case "DELE" -> {
                    files.remove(argument);
                    reply("250 Deleted.");
                }
                case "STOR" -> {
                    try (Socket data = openData()) {
                        put(argument, data.getInputStream().readAllBytes(), now());
                    }
                    reply("226 Stored.");
                }
                case "RNFR" -> {
                    renamed = argument;
                    reply("350 Where to?");
                }
                case "RNTO" -> {
                    Optional.ofNullable(files.remove(renamed)).ifPresent(moved -> files.put(argument, moved));
                    reply("250 Renamed.");
                }
                default -> reply("500 Unknown command.");
            }
        }

        private void changeFolder(String wanted) throws IOException {
            boolean exists = wanted.equals("/")
                    || requireNonNullElse(files.ceilingKey(wanted), "").startsWith(wanted);
            folder = exists ? wanted : folder;
            reply(exists ? "250 Changed." : "550 Failed to change directory.");
        }

        public String listing(boolean withHidden) {
            Map<String, String> lines = new TreeMap<>();
            files.subMap(folder, folder + Character.MAX_VALUE).forEach((path, file) -> {
                String[] names = path.substring(folder.length()).split("/", 2);
                String start = names.length > 1 ? "drwxr-xr-x 2 0 0 4096" : "-rw-r--r-- 1 0 0 " + file.content.length;
                if (withHidden || !names[0].startsWith(".")) {
                    lines.put(names[0], start + " May 20  2024 " + names[0] + "\r\n");
                }
            });
            return String.join("", lines.values());
        }

        /** The file that the command names, from the offset that was asked for. */
        public byte[] rest() {
            byte[] content = files.get(argument).content;
            int from = Math.min(offset, content.length);
            offset = 0;
            return Arrays.copyOfRange(content, from, content.length);
        }

        /** Returns the port of the next data connection. */
        public int listen() throws IOException {
            org.apache.commons.io.IOUtils.closeQuietly(passive);
            passive = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
            return passive.getLocalPort();
        }

        public Socket openData() throws IOException {
            reply("150 Here it comes.");
            return passive.accept();
        }

        public void send(String text, String lastReply) throws IOException {
            send(text.getBytes(charset), lastReply);
        }

        public void send(byte[] bytes, String lastReply) throws IOException {
            try (Socket data = openData()) {
                data.getOutputStream().write(bytes);
            } catch (IOException closedByClient) {
                reply("426 Failure writing network stream.");
                return;
            }
            reply(lastReply);
        }

        /** Loses the commands that the client has sent ahead. */
        public void dropTypeAhead() throws IOException {
            while (in.ready()) {
                in.readLine();
            }
        }

        public void reply(String text) throws IOException {
            control.getOutputStream().write((text + "\r\n").getBytes(charset));
        }

        public void hangUp() {
            sessions.remove(this);
            org.apache.commons.io.IOUtils.closeQuietly(control, passive);
        }
    }
}
