package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.awaitility.core.ConditionTimeoutException;

/** Two replicas, and the faults that strike them and what they stand on. */
final class Chaos {
    /** Each is over, and both replicas are up, when {@link #strike} returns. */
    enum Fault {
        KILL_LEADER,
        PAUSE_LEADER_PAST_ITS_SESSION,
        RESTART_BROKER,
        RESTART_RESOURCE_MANAGER,
        STOP_LEADER_CLEANLY,
        PAUSE_LEADER_BRIEFLY,
        KILL_STANDBY,
        KILL_BOTH,
        RESTART_NAME_NODE
    }

    private final Installation bobbin;
    private final Random random;
    private final List<Replica> replicas = new ArrayList<>();

    Chaos(Installation bobbin, Random random) {
        this.bobbin = bobbin;
        this.random = random;
        replenish();
    }

    Replica anyReplica() {
        return replicas.get(random.nextInt(replicas.size()));
    }

    /** The moment is random: the sleep is part of the fault, and waits for nothing. */
    void strike(Fault fault, Runnable sendRequests) throws InterruptedException, IOException {
        Replica leader = awaitLeader();
        Replica standby = replicas.get(1 - replicas.indexOf(leader));
        HadoopCluster cluster = HadoopCluster.shared();
        sendRequests.run();
        // Short delays land in staging and submitting, long ones in running and publishing.
        Thread.sleep(random.nextInt(random.nextBoolean() ? 700 : 6_000));
        switch (fault) {
            case KILL_LEADER -> leader.close();
            case KILL_STANDBY -> standby.close();
            case KILL_BOTH -> replicas.forEach(Replica::close);
            case STOP_LEADER_CLEANLY -> leader.stop();
            case PAUSE_LEADER_PAST_ITS_SESSION, PAUSE_LEADER_BRIEFLY -> {
                leader.process().signal("STOP");
                if (fault == Fault.PAUSE_LEADER_PAST_ITS_SESSION) {
                    standby.awaitLeading();
                }
                Thread.sleep(random.nextInt(3_000));
                leader.process().signal("CONT");
            }
            case RESTART_BROKER -> {
                KafkaBroker.shared().stop();
                KafkaBroker.shared().start();
            }
            case RESTART_RESOURCE_MANAGER -> {
                cluster.stopResourceManager();
                cluster.startResourceManager();
            }
            case RESTART_NAME_NODE -> {
                cluster.stopNameNode();
                cluster.startNameNode();
            }
        }
        boolean leaderMayDie = Set.of(Fault.KILL_LEADER, Fault.KILL_BOTH, Fault.STOP_LEADER_CLEANLY)
                .contains(fault);
        assertThat(leaderMayDie || leader.process().isAlive())
                .as("the leader survives %s", fault)
                .isTrue();
        replenish();
    }

    private Replica awaitLeader() throws IOException {
        try {
            return await().atMost(Replica.PATIENCE)
                    .until(() -> replicas.stream().filter(Replica::isLeading).toList(), leaders -> leaders.size() == 1)
                    .get(0);
        } catch (ConditionTimeoutException e) {
            StringBuilder threads = new StringBuilder("There is not exactly one leader.\n");
            for (Replica replica : replicas) {
                threads.append(replica.get("/q/health/ready").body()).append(replica.threadDump());
            }
            throw new AssertionError(threads.toString(), e);
        }
    }

    private void replenish() {
        replicas.removeIf(replica -> !replica.process().isAlive());
        while (replicas.size() < 2) {
            replicas.add(bobbin.launch());
        }
        replicas.forEach(Replica::awaitReady);
    }
}
