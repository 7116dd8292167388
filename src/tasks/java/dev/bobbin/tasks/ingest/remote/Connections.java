package dev.bobbin.tasks.ingest.remote;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares a few reused connections among threads, and retries what breaks. A server that turns a further connection
 * away is served with those it has accepted.
 */
public final class Connections implements Closeable {
    private static final int TRIES = 5;
    private static final int BROKEN_CALLS_TO_GIVE_UP = 8;
    private static final long GROW_AGAIN_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** Work on one connection. It is called again after a passing fault, and throws faults of its own unchecked. */
    public interface Call<T> {
        T on(RemoteServer server) throws IOException;
    }

    private final Connector connector;
    private final Patience patience;
    private final int max;
    // Fair, so that a short call is not starved by a queue of transfers.
    private final Lock turn = new ReentrantLock(true);
    private final Deque<RemoteServer> idle = new ArrayDeque<>();
    private final Set<RemoteServer> open = new HashSet<>();
    private int connecting;
    private int limit;
    private long limitedAt;
    private int brokenCalls;
    private @Nullable RemoteException givenUp;

    public Connections(Connector connector, int max, Patience patience) {
        this.connector = connector;
        this.max = max;
        this.limit = max;
        this.patience = patience;
    }

    public <T> T use(Call<T> call) throws RemoteException, InterruptedException {
        return use(call, () -> 0);
    }

    /** A try during which {@code progress} moved does not count against the call. */
    public <T> T use(Call<T> call, LongSupplier progress) throws RemoteException, InterruptedException {
        for (int failures = 0; ; ) {
            long before = progress.getAsLong();
            RemoteServer server = borrow();
            boolean answered = false;
            IOException fault;
            try {
                T result = call.on(server);
                answered = true;
                return result;
            } catch (RemoteException e) {
                answered = true;
                if (!e.isPassing()) {
                    throw e;
                }
                fault = e;
            } catch (IOException e) {
                fault = e;
            } finally {
                release(server, answered);
            }
            failures = progress.getAsLong() == before ? failures + 1 : 0;
            if (failures == TRIES) {
                throw answered ? (RemoteException) fault : broken(fault);
            }
            patience.pause(failures);
        }
    }

    private RemoteServer borrow() throws RemoteException, InterruptedException {
        while (true) {
            RemoteServer server = idleOrRoomForOne();
            if (server != null) {
                return server;
            }
            try {
                return connect();
            } catch (IOException e) {
                turnedAway(e);
            } finally {
                synchronized (this) {
                    connecting--;
                    notifyAll();
                }
            }
        }
    }

    /** Null means that the caller is to open a connection. */
    private @Nullable RemoteServer idleOrRoomForOne() throws RemoteException, InterruptedException {
        turn.lockInterruptibly();
        try {
            synchronized (this) {
                while (givenUp == null) {
                    if (!idle.isEmpty()) {
                        return idle.pop();
                    }
                    if (limit < max && System.nanoTime() - limitedAt > GROW_AGAIN_NANOS) {
                        limitTo(limit + 1);
                    }
                    // The first login goes alone: many with a wrong password would get the account locked.
                    if (open.size() + connecting < (open.isEmpty() ? 1 : limit)) {
                        connecting++;
                        return null;
                    }
                    wait(1_000);
                }
                throw givenUp;
            }
        } finally {
            turn.unlock();
        }
    }

    private RemoteServer connect() throws IOException {
        RemoteServer server = connector.connect();
        patience.restore();
        synchronized (this) {
            if (givenUp != null) {
                server.close();
                throw givenUp;
            }
            open.add(server);
        }
        return server;
    }

    private void turnedAway(IOException fault) throws InterruptedException {
        synchronized (this) {
            if (givenUp != null || !open.isEmpty() || connecting > 1) {
                limitTo(Math.max(1, open.size() + connecting - 1));
                return;
            }
        }
        patience.waitAfter(fault).ifPresent(this::giveUp);
    }

    private synchronized void limitTo(int connections) {
        limit = connections;
        limitedAt = System.nanoTime();
    }

    private synchronized void release(RemoteServer server, boolean answered) {
        if (answered) {
            brokenCalls = 0;
        } else {
            // Whatever broke this one has probably broken those that were waiting.
            idle.forEach(this::discard);
            idle.clear();
        }
        if (answered && server.isUsable()) {
            idle.push(server);
        } else {
            discard(server);
        }
        notifyAll();
    }

    private synchronized void discard(RemoteServer server) {
        open.remove(server);
        server.close();
    }

    /** When call after call breaks, as behind a firewall that blocks data connections, the rest need not try. */
    private synchronized RemoteException broken(IOException fault) {
        RemoteException failure =
                RemoteException.passing("The connection broke " + TRIES + " times, last with: " + fault, fault);
        if (++brokenCalls >= BROKEN_CALLS_TO_GIVE_UP) {
            giveUp(failure);
        }
        return failure;
    }

    private synchronized void giveUp(RemoteException reason) {
        givenUp = givenUp == null ? reason : givenUp;
        notifyAll();
    }

    /** Also breaks the calls in progress. */
    @Override
    public synchronized void close() {
        giveUp(RemoteException.passing("The job was stopped."));
        open.forEach(RemoteServer::close);
        connector.close();
    }
}
