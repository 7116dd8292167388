package dev.bobbin.service;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TcpProxy;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Stands in front of the ResourceManager. It counts calls, and can catch a submission before or after YARN gets it. */
public final class YarnProxy implements AutoCloseable {
    private static final Pattern READ_CALL = Pattern.compile("getApplications|getApplicationReport");
    private static final Pattern LISTING_BY_ATTEMPT =
            Pattern.compile("(?s)getApplications.{0,120}bobbin-\\p{XDigit}+-\\d+-\\d+");

    private record Trap(boolean deliver, CompletableFuture<Socket> caught) {}

    private final AtomicReference<Trap> armed = new AtomicReference<>();
    private final Multiset<String> calls = ConcurrentHashMultiset.create();
    private final AtomicInteger listingsByAttempt = new AtomicInteger();
    private final TcpProxy proxy;

    public YarnProxy(Configuration cluster) throws IOException {
        proxy = new TcpProxy(
                cluster.getSocketAddr(YarnConfiguration.RM_ADDRESS, null, 0).getPort(), this::tap);
    }

    public int calls(String method) {
        return calls.count(method);
    }

    /** How often YARN was asked for the applications of a single attempt. */
    int listingsByAttempt() {
        return listingsByAttempt.get();
    }

    public String address() {
        return proxy.address();
    }

    /** From the submission on, its connection gets no answer. The future has that connection. */
    public CompletableFuture<Socket> arm(boolean deliver) {
        Trap trap = new Trap(deliver, new CompletableFuture<>());
        armed.set(trap);
        return trap.caught().orTimeout(Replica.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    private TcpProxy.Tap tap(Socket client) {
        AtomicBoolean caught = new AtomicBoolean();
        return new TcpProxy.Tap() {
            @Override
            public boolean toServer(String bytes) {
                return passesToYarn(bytes, client, caught);
            }

            @Override
            public boolean toClient() {
                return !caught.get();
            }
        };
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

    @Override
    public void close() throws IOException {
        proxy.close();
    }
}
