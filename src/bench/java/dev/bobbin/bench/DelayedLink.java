package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.bobbin.testing.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands in front of an SFTP or plain FTP server on loopback, and adds a round-trip time to every connection. */
final class DelayedLink implements AutoCloseable {
    private static final Pattern EPSV = Pattern.compile("^229 .*\\(\\|\\|\\|(\\d+)\\|\\)");
    private static final int CHUNK = 256 * 1024;
    // Like TCP's window, this bounds the speed of one connection.
    private static final int BYTES_IN_FLIGHT = 4 << 20;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Chunk(byte[] bytes, long due) {}

    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());
    private final ServerSocket listener = listen(Ports.free());
    private final URI server;
    private final long oneWayNanos;

    DelayedLink(URI server, Duration roundTrip) throws IOException {
        this.server = server;
        oneWayNanos = roundTrip.toNanos() / 2;
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                start(() -> relay(client, server.getPort(), server.getScheme().equals("ftp")));
            }
        });
    }

    String url() {
        return server.getScheme() + "://127.0.0.1:" + listener.getLocalPort();
    }

    private static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
    }

    private void relay(Socket client, int port, boolean isFtpControl) throws Exception {
        try (client;
                Socket upstream = new Socket(InetAddress.getLoopbackAddress(), port)) {
            CountDownLatch directions = new CountDownLatch(2);
            pump(client, upstream, UnaryOperator.identity(), directions);
            pump(upstream, client, isFtpControl ? this::redirect : UnaryOperator.identity(), directions);
            directions.await();
        }
    }

    /** Sends the data connection through here too. Its handshake is instant, so the reply pays that round trip. */
    private byte[] redirect(byte[] reply) {
        Matcher passive = EPSV.matcher(new String(reply, ISO_8859_1));
        if (!passive.find()) {
            return reply;
        }
        try {
            ServerSocket data = listen(0);
            start(() -> {
                Socket client;
                try (data) {
                    client = data.accept();
                }
                relay(client, Integer.parseInt(passive.group(1)), false);
            });
            Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(2 * oneWayNanos));
            return ("229 Passive (|||" + data.getLocalPort() + "|)\r\n").getBytes(ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void pump(Socket from, Socket to, UnaryOperator<byte[]> rewrite, CountDownLatch directions) {
        BlockingQueue<Chunk> inFlight = new LinkedBlockingQueue<>();
        Semaphore room = new Semaphore(BYTES_IN_FLIGHT);
        start(() -> {
            try {
                byte[] buffer = new byte[CHUNK];
                for (int count = from.getInputStream().read(buffer);
                        count > 0;
                        count = from.getInputStream().read(buffer)) {
                    byte[] bytes = rewrite.apply(Arrays.copyOf(buffer, count));
                    room.acquire(bytes.length);
                    inFlight.put(new Chunk(bytes, System.nanoTime() + oneWayNanos));
                }
            } finally {
                inFlight.put(new Chunk(new byte[0], System.nanoTime() + oneWayNanos));
            }
        });
        start(() -> {
            try {
                to.setTcpNoDelay(true);
                Chunk chunk;
                do {
                    chunk = inFlight.take();
                    TimeUnit.NANOSECONDS.sleep(chunk.due() - System.nanoTime());
                    to.getOutputStream().write(chunk.bytes());
                    room.release(chunk.bytes().length);
                } while (chunk.bytes().length > 0);
                to.shutdownOutput();
            } catch (IOException hungUp) {
                from.close();
            } finally {
                directions.countDown();
            }
        });
    }

    private void start(Report.Work work) {
        threads.execute(() -> {
            try {
                work.run();
            } catch (Exception ended) {
                // One side hung up, or the benchmark is over.
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
