package dev.bobbin.tasks.ingest.ftp;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.ingest.remote.ServerAccess;
import java.io.IOException;
import java.io.InputStream;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSocket;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Opens passive data connections, one at a time, always to the control connection's own address. */
final class DataChannel {
    private static final Pattern EXTENDED_PORT = Pattern.compile("\\((.)\\1\\1(\\d{1,5})\\1\\)");
    private static final Pattern PORT = Pattern.compile("(?:\\d{1,3},\\s*){4}(\\d{1,3}),\\s*(\\d{1,3})");

    private final ServerAccess access;
    private final Dialect dialect;
    private final Control control;
    private final @Nullable Tls tls;
    private volatile @Nullable Socket plain;
    private @Nullable SSLSocket secure;

    DataChannel(ServerAccess access, Dialect dialect, Control control, @Nullable Tls tls) {
        this.access = access;
        this.dialect = dialect;
        this.control = control;
        this.tls = tls;
    }

    void connect() throws IOException {
        abort();
        boolean hasChoice = control.getRemoteAddress() instanceof Inet4Address;
        int port = port(hasChoice);
        Socket socket = tls == null ? new Socket() : Tls.dataSocket(access.port());
        plain = socket;
        int timeout = Control.millis(access.timeout());
        socket.setSoTimeout(timeout);
        socket.setTcpNoDelay(true);
        try {
            socket.connect(new InetSocketAddress(control.getRemoteAddress(), port), timeout);
        } catch (IOException e) {
            // Some firewalls open the port for only one of the two commands.
            dialect.extendedPassive = !hasChoice || !dialect.extendedPassive;
            throw new IOException("No data connection to port " + port + " (is a firewall in the way?): " + e, e);
        }
    }

    private int port(boolean hasChoice) throws IOException {
        if (dialect.extendedPassive) {
            Reply reply = control.ask("EPSV");
            Matcher port = EXTENDED_PORT.matcher(reply.text());
            if (reply.isDone() && port.find()) {
                return Integer.parseInt(port.group(2)) & 0xFFFF;
            }
            if (!hasChoice) {
                throw reply.failure();
            }
            dialect.extendedPassive = false;
        }
        Reply reply = control.ask("PASV");
        Matcher port = PORT.matcher(reply.text());
        if (!reply.isDone() || !port.find()) {
            dialect.extendedPassive = true;
            throw reply.failure();
        }
        return (Integer.parseInt(port.group(1)) * 256 + Integer.parseInt(port.group(2))) & 0xFFFF;
    }

    /** Sends the command that fills the connection. */
    InputStream start(String command) throws IOException {
        control.ask(command).expect(1);
        Socket socket = requireNonNull(plain);
        if (tls == null) {
            return socket.getInputStream();
        }
        try {
            secure = tls.secure(socket);
            return secure.getInputStream();
        } catch (IOException e) {
            // A server that gives up after its 150 hangs up here, and says why on the control connection.
            abort();
            control.promptReply().expect(2);
            throw e;
        }
    }

    /** Closes the connection, and returns the server's last word on the transfer. */
    Reply finish(boolean readToEnd) throws IOException {
        if (secure != null && readToEnd) {
            // A full close would first send user_canceled, which some servers take for a failed transfer.
            IOUtils.closeQuietly(secure::shutdownOutput);
        }
        secure = null;
        abort();
        return control.promptReply();
    }

    /** Closing with the server's TLS records unread would reset the connection, which fails the upload. */
    Reply finishUpload() throws IOException {
        if (secure != null) {
            IOUtils.closeQuietly(secure::shutdownOutput);
        }
        IOUtils.closeQuietly(requireNonNull(plain)::shutdownOutput);
        secure = null;
        try {
            return control.promptReply();
        } finally {
            abort();
        }
    }

    void abort() {
        IOUtils.closeQuietly(plain);
    }
}
