package dev.bobbin.service;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Stands in front of the ResourceManager. It counts calls, and can catch a submission before or after YARN gets it. */
public final class YarnProxy implements AutoCloseable {
    private static final Pattern READ_CALL = Pattern.compile("getApplications|getApplicationReport");
    private static final Pattern LISTING_BY_ATTEMPT =
            Pattern.compile("(?s)getApplications.{0,120}bobbin-\\p{XDigit}+-\\d+-\\d+");

    private record Trap(boolean deliver, CompletableFuture<Socket> caught) {}

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());
    private final AtomicReference<Trap> armed = new AtomicReference<>();
    private final Multiset<String> calls = ConcurrentHashMultiset.create();
    private final AtomicInteger listingsByAttempt = new AtomicInteger();
    private final int target;

    public YarnProxy(Configuration cluster) throws IOException {
        target = cluster.getSocketAddr(YarnConfiguration.RM_ADDRESS, null, 0).getPort();
        threads.execute(this::accept);
    }

    public int calls(String method) {
        return calls.count(method);
    }

    /** How often YARN was asked for the applications of a single attempt. */
    int listingsByAttempt() {
        return listingsByAttempt.get();
    }

    public String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    /** From the submission on, its connection gets no answer. The future has that connection. */
    CompletableFuture<Socket> arm(boolean deliver) {
        Trap trap = new Trap(deliver, new CompletableFuture<>());
        armed.set(trap);
        return trap.caught().orTimeout(Replica.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    private void accept() {
        try {
            while (true) {
                Socket client = server.accept();
                Socket yarn = new Socket(InetAddress.getLoopbackAddress(), target);
                AtomicBoolean caught = new AtomicBoolean();
                threads.execute(() -> pump(client, yarn, bytes -> passesToYarn(bytes, client, caught)));
                threads.execute(() -> pump(yarn, client, bytes -> !caught.get()));
            }
        } catch (IOException e) {
            // Closed.
        }
    }

    private boolean passesToYarn(String bytes, Socket client, AtomicBoolean caught) {
        READ_CALL.matcher(bytes).results().forEach(call -> calls.add(call.group()));
        if (LISTING_BY_ATTEMPT.matcher(bytes).find()) {
            listingsByAttempt.incrementAndGet();
        }
        Trap trap = bytes.contains("submitApplication") ? armed.getAndSet(null) : null;
        if (trap == null) {
            return !caught.get();
        }
        caught.set(true);
        trap.caught().complete(client);
        return trap.deliver();
    }

    private static void pump(Socket from, Socket to, Predicate<String> passes) {
        byte[] buffer = new byte[1 << 20];
        try (from;
                to) {
            from.setTcpNoDelay(true);
            for (int length = from.getInputStream().read(buffer);
                    length >= 0;
                    length = from.getInputStream().read(buffer)) {
                if (passes.test(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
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
