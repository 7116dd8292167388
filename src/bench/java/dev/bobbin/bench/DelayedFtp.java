package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands in front of a plain FTP server on loopback, and adds a round-trip time to its control and data connections. */
final class DelayedFtp implements AutoCloseable {
    private static final Pattern EPSV = Pattern.compile("^229 .*\\(\\|\\|\\|(\\d+)\\|\\)");
    private static final int CHUNK = 256 * 1024;
    // With the delay, this is the window that bounds a connection's speed: 4 MB at most.
    private static final int CHUNKS_IN_FLIGHT = 16;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Chunk(byte[] bytes, long due) {}

    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());
    private final ServerSocket listener = listen();
    private final long oneWayNanos;

    DelayedFtp(int serverPort, Duration roundTrip) throws IOException {
        oneWayNanos = roundTrip.toNanos() / 2;
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                start(() -> relay(client, serverPort, true));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    }

    private void relay(Socket client, int port, boolean control) throws Exception {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
            CountDownLatch directions = new CountDownLatch(2);
            pump(client, server, UnaryOperator.identity(), directions);
            pump(server, client, control ? this::redirect : UnaryOperator.identity(), directions);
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
            ServerSocket data = listen();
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
        BlockingQueue<Chunk> inFlight = new ArrayBlockingQueue<>(CHUNKS_IN_FLIGHT);
        start(() -> {
            try {
                byte[] buffer = new byte[CHUNK];
                for (int count = from.getInputStream().read(buffer);
                        count > 0;
                        count = from.getInputStream().read(buffer)) {
                    byte[] bytes = rewrite.apply(Arrays.copyOf(buffer, count));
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
