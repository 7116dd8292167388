package dev.bobbin.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Stands in front of a server on loopback, and lets a test look at the bytes and hold them back. */
public final class TcpProxy implements AutoCloseable {
    /** Sees one connection's bytes, a char for each, and says whether they pass. */
    public interface Tap {
        boolean toServer(String bytes) throws IOException;

        default boolean toClient() {
            return true;
        }
    }

    private interface Gate {
        boolean passes(String bytes) throws IOException;
    }

    private final ServerSocket server = new ServerSocket(Ports.free(), 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());

    /** {@code taps} is given each client's socket. */
    public TcpProxy(int target, Function<Socket, Tap> taps) throws IOException {
        threads.execute(() -> accept(target, taps));
    }

    public String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    private void accept(int target, Function<Socket, Tap> taps) {
        try {
            while (true) {
                Socket client = server.accept();
                Socket behind = new Socket(InetAddress.getLoopbackAddress(), target);
                Tap tap = taps.apply(client);
                threads.execute(() -> pump(client, behind, tap::toServer));
                threads.execute(() -> pump(behind, client, bytes -> tap.toClient()));
            }
        } catch (IOException e) {
            // Closed.
        }
    }

    private static void pump(Socket from, Socket to, Gate gate) {
        byte[] buffer = new byte[1 << 20];
        try (from;
                to) {
            from.setTcpNoDelay(true);
            for (int length = from.getInputStream().read(buffer);
                    length >= 0;
                    length = from.getInputStream().read(buffer)) {
                if (gate.passes(new String(buffer, 0, length, ISO_8859_1))) {
                    to.getOutputStream().write(buffer, 0, length);
                }
            }
        } catch (IOException e) {
            // One side has gone.
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }
}
