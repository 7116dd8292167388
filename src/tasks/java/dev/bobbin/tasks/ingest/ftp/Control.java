package dev.bobbin.tasks.ingest.ftp;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import java.io.BufferedWriter;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.net.ftp.FTP;
import org.apache.commons.net.ftp.FTPConnectionClosedException;
import org.apache.commons.net.io.CRLFLineReader;
import org.jspecify.annotations.Nullable;

/** An FTP control connection: commands that cannot be split, replies of bounded size, TLS, and pipelining. */
final class Control extends FTP {
    private static final int MAX_REPLY_BYTES = 1 << 20;
    // Small enough for a socket's buffer: a writer that blocks while replies go unread would deadlock.
    private static final int PIPELINE_CHARS = 8_000;
    private static final Duration SHORT_WAIT = Duration.ofSeconds(10);

    private final ServerAccess access;
    private final Dialect dialect;
    private final @Nullable Tls tls;
    private volatile @Nullable Socket plain;
    private int replyBytes;

    Control(ServerAccess access, Dialect dialect, @Nullable Tls tls) {
        this.access = access;
        this.dialect = dialect;
        this.tls = tls;
        setControlEncoding(access.charset());
        setStrictReplyParsing(false);
        setConnectTimeout(millis(access.timeout()));
        setDefaultTimeout(millis(access.timeout()));
    }

    static int millis(Duration duration) {
        return (int) Math.min(Integer.MAX_VALUE, duration.toMillis());
    }

    /** Returns the greeting. */
    Reply open() throws IOException {
        try {
            connect(access.host(), access.port());
        } catch (FTPConnectionClosedException e) {
            throw closed(e);
        }
        return new Reply(getReplyCode(), getReplyStrings());
    }

    @Override
    protected void _connectAction_() throws IOException {
        plain = _socket_;
        _socket_.setTcpNoDelay(true);
        _socket_.setKeepAlive(true);
        applySocketAttributes();
        if (access.protocol() == ServerAccess.Protocol.FTPS) {
            _socket_ = requireNonNull(tls).secure(_socket_);
        }
        super._connectAction_(replies());
    }

    void startTls() throws IOException {
        _socket_ = requireNonNull(tls).secure(_socket_);
        _controlInput_ = new CRLFLineReader(replies());
        _controlOutput_ = new BufferedWriter(new OutputStreamWriter(_socket_.getOutputStream(), access.charset()));
    }

    private Reader replies() throws IOException {
        InputStream bounded = new FilterInputStream(_socket_.getInputStream()) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (replyBytes > MAX_REPLY_BYTES) {
                    throw new IOException("The server's reply is longer than 1 MB");
                }
                int count = super.read(buffer, offset, length);
                replyBytes += count;
                return count;
            }
        };
        return new InputStreamReader(bounded, access.charset());
    }

    Reply ask(String command) throws IOException {
        return ask(command, access.timeout());
    }

    Reply ask(String command, Duration timeout) throws IOException {
        send(Collections.singletonList(command));
        return reply(timeout);
    }

    /** Sends many questions in each round trip, until that has once failed with this server. */
    List<Reply> askAll(List<String> questions) throws IOException {
        List<Reply> replies = new ArrayList<>();
        while (replies.size() < questions.size()) {
            int end = replies.size() + 1;
            for (int chars = 0; dialect.pipelines && end < questions.size() && chars < PIPELINE_CHARS; end++) {
                chars += questions.get(end).length();
            }
            boolean pipelined = end - replies.size() > 1;
            send(questions.subList(replies.size(), end));
            try {
                while (replies.size() < end) {
                    replies.add(pipelined ? promptReply() : reply(access.timeout()));
                }
            } catch (IOException e) {
                if (pipelined) {
                    dialect.pipelines = false;
                }
                throw e;
            }
        }
        return replies;
    }

    /** A file's path for a command. Servers that trim commands keep a trailing space if a slash follows it. */
    String argument(String file) throws IOException {
        return file.endsWith(" ") && ask("SIZE " + file + "/").isDone() ? file + "/" : file;
    }

    static boolean canSend(String command) {
        return command.indexOf('\r') < 0 && command.indexOf('\n') < 0 && command.indexOf('\0') < 0;
    }

    private void send(List<String> commands) throws IOException {
        if (!commands.stream().allMatch(Control::canSend)) {
            throw RemoteException.permanent("FTP cannot carry a name that holds a line break. Rename it.");
        }
        for (String command : commands) {
            _controlOutput_.write(command + "\r\n");
            // A TLS record for each: ProFTPD and Pure-FTPd do not notice a second command in one record.
            _controlOutput_.flush();
        }
    }

    /** For a reply that is due at once, and that may never come. */
    Reply promptReply() throws IOException {
        return reply(Collections.min(Arrays.asList(SHORT_WAIT, access.timeout())));
    }

    private Reply reply(Duration timeout) throws IOException {
        replyBytes = 0;
        setSoTimeout(millis(timeout));
        try {
            return new Reply(getReply(), getReplyStrings());
        } catch (FTPConnectionClosedException e) {
            throw closed(e);
        }
    }

    /** The library drops the words of a 421. */
    private IOException closed(FTPConnectionClosedException cause) {
        String[] lines = getReplyStrings();
        return lines.length == 0
                ? cause
                : new IOException("The server answered: " + access.withoutPassword(String.join(" ", lines)));
    }

    /** Unlike closing the TLS socket, this never waits for a thread that is using it. */
    void abort() {
        IOUtils.closeQuietly(plain);
    }
}
