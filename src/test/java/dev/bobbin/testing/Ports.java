package dev.bobbin.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Free loopback ports. */
public final class Ports {
    // Below the range from which the kernel picks, so that a port stays free while its server restarts.
    // Two checkouts that test at once each take a range of their own.
    private static final String[] RANGE =
            System.getenv().getOrDefault("BOBBIN_TEST_PORTS", "20000-31999").split("-", 2);
    // So does each of one build's forks.
    private static final int FORKS = Integer.getInteger("test.forks", 1);
    private static final int COUNT = (Integer.parseInt(RANGE[1]) - Integer.parseInt(RANGE[0]) + 1) / FORKS;
    private static final int FIRST = Integer.parseInt(RANGE[0]) + Integer.getInteger("test.fork", 0) % FORKS * COUNT;
    private static final AtomicInteger NEXT = new AtomicInteger(new Random().nextInt(COUNT));

    private Ports() {}

    /** A port that nothing listens on, and that this JVM has not been given before. */
    public static int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + NEXT.getAndIncrement() % COUNT;
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                // Try the next one.
            }
        }
        throw new IllegalStateException("No free port from " + FIRST + " up");
    }

    public static String freeAddress() {
        return "127.0.0.1:" + free();
    }

    public static boolean isListening(int port) {
        try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return probe.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }
}
