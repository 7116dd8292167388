package dev.bobbin.jobtype.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.testing.ftp.ScriptedFtp;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** A careless partner on a scripted server. Every upload has a text of its own, and all texts have one length. */
final class Partner {
    static final String UNFINISHED = "half";

    private static final List<String> NAMES = List.of("/in/export.csv", "/in/a.log", "/in/plain", "/in/d/x.tar.gz");
    private static final List<Duration> CLOCKS = List.of(
            Duration.ZERO, Duration.ofHours(-8), Duration.ofHours(9), Duration.ofMinutes(-37), Duration.ofDays(-4_000));

    /** The texts that Bobbin has taken off the server. */
    final Set<String> removed = ConcurrentHashMap.newKeySet();

    private final ScriptedFtp server;
    private final Random random;
    private final Map<String, Instant> lastTimes = new HashMap<>();
    private final Set<String> unreadable = ConcurrentHashMap.newKeySet();
    private final Set<String> undeletable = ConcurrentHashMap.newKeySet();
    private final AtomicInteger callsUntilHang = new AtomicInteger(-1);
    private final Instant start;
    private volatile boolean hangs;
    private volatile CountDownLatch wakes = new CountDownLatch(0);
    private int uploads;

    Partner(ScriptedFtp server, Random random) {
        this.server = server;
        this.random = random;
        server.clockLead = CLOCKS.get(random.nextInt(CLOCKS.size()));
        // Never ahead of this machine's clock, which would cost each pull two seconds.
        start = Instant.now()
                .plus(server.clockLead.isNegative() ? server.clockLead : Duration.ZERO)
                .minusSeconds(1_500);
        server.put("/in/readme", "readme");
        server.on("RETR", (session, path) -> answerUnless(unreadable.contains(path), session));
        server.on("SIZE", (session, path) -> answerUnless(false, session));
        server.on("RNFR", (session, path) -> {
            noteRemoval(path);
            answerUnless(undeletable.contains(path), session);
        });
        server.on("DELE", (session, path) -> {
            noteRemoval(path);
            if (!undeletable.contains(path) && isTimeToHang()) {
                // The file goes, and the task never hears of it.
                server.files.remove(path);
                wakes.await();
            }
            answerUnless(undeletable.contains(path), session);
        });
    }

    private void noteRemoval(String path) {
        ScriptedFtp.File file = server.files.get(path);
        if (file != null && !undeletable.contains(path) && file.content.length > 0) {
            removed.add(new String(file.content, UTF_8));
        }
    }

    private void answerUnless(boolean refused, ScriptedFtp.Session session) throws IOException, InterruptedException {
        if (isTimeToHang()) {
            wakes.await();
            session.hangUp();
        } else if (refused) {
            session.reply("550 Permission denied.");
        } else {
            session.usual();
        }
    }

    private boolean isTimeToHang() {
        boolean now = callsUntilHang.getAndDecrement() == 0;
        hangs |= now;
        return now;
    }

    /** Makes one of the next calls go unanswered until {@link #wake}. */
    void hangSoon() {
        wakes = new CountDownLatch(1);
        callsUntilHang.set(random.nextInt(12));
    }

    boolean hangs() {
        return hangs;
    }

    void wake() {
        callsUntilHang.set(-1);
        hangs = false;
        wakes.countDown();
    }

    /** Uploads some names again, leaves some uploads stalled, and gets some permissions wrong. */
    void deliver() {
        mend();
        for (String name : NAMES) {
            int fate = random.nextInt(10);
            if (fate < 6) {
                upload(name, fate < 3);
            } else if (fate == 6) {
                server.put(name, UNFINISHED.getBytes(UTF_8), server.now().minusSeconds(45));
            } else if (fate == 7) {
                server.put(name + ".filepart", UNFINISHED.getBytes(UTF_8), start);
            }
            if (random.nextInt(8) == 0) {
                (random.nextBoolean() ? unreadable : undeletable).add(name);
            }
        }
    }

    /** Finishes the stalled uploads, and puts the permissions right. */
    void mend() {
        unreadable.clear();
        undeletable.clear();
        for (String name : NAMES) {
            ScriptedFtp.File file = server.files.get(name);
            if (server.files.remove(name + ".filepart") != null
                    || (file != null && new String(file.content, UTF_8).equals(UNFINISHED))) {
                upload(name, false);
            }
        }
    }

    private void upload(String name, boolean reusesTime) {
        Instant fresh = start.plusSeconds(++uploads);
        Instant time = reusesTime ? lastTimes.getOrDefault(name, fresh) : fresh;
        lastTimes.put(name, time);
        server.put(name, "v%05d".formatted(uploads).getBytes(UTF_8), time);
    }

    /** Changes every time, as a mirror needs in order to notice a change. */
    void uploadAllAnew() {
        NAMES.forEach(name -> upload(name, false));
    }

    Set<String> waiting() {
        return NAMES.stream()
                .filter(server.files::containsKey)
                .map(name -> new String(server.files.get(name).content, UTF_8))
                .collect(Collectors.toSet());
    }
}
