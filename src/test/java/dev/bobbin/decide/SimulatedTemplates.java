package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Origin;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Two templates that people apply, edit, pause, run and back-fill, and whose runs they cancel and rerun. */
final class SimulatedTemplates {
    static final Map<String, String> CRONS = Map.of("chain", "*/40 * * * * *", "plain", "*/30 * * * * *");

    private static final String PIPELINE = """
            {'type': 'pipeline', 'after': [%s], 'steps': [{'id': 'a', 'type': 'count', 'name': 'n0'},
              {'id': 'b', 'type': 'tool', 'args': ['{{steps.a.attempt}}'], 'priority': %d},
              {'id': 'c', 'type': 'tool', 'after': [%s], 'waitFor': '/in/{{time:HHmmss}}'}]}""";

    private final Random random;

    SimulatedTemplates(Random random) {
        this.random = random;
    }

    /** {@code known} has the ids of the jobs so far. */
    Action next(List<JobId> known, Instant now) {
        String name = pick("chain", "plain");
        int roll = random.nextInt(12);
        if (roll < 4 && !known.isEmpty()) {
            JobId target = known.get(known.size() - 1 - random.nextInt(Math.min(known.size(), 12)));
            return roll == 0
                    ? new Action.Cancel(target)
                    : new Action.Rerun(target, random.nextBoolean(), random.nextBoolean());
        }
        Instant from = now.minusSeconds(random.nextInt(200));
        return switch (roll) {
            case 4 -> named("pause", name, "");
            case 5, 6 -> named("resume", name, "");
            case 7 -> named("run", name, "");
            case 8, 9 ->
                named(
                        "backfill",
                        name,
                        ", 'from': '%s', 'to': '%s', 'rerun': '%s', 'maxRunning': %d"
                                .formatted(
                                        from,
                                        from.plusSeconds(90),
                                        pick("none", "none", "failed", "all"),
                                        1 + random.nextInt(2)));
            default -> apply(name);
        };
    }

    Action apply(String name) {
        String request = name.equals("plain")
                ? "{'type': 'tool', 'timeout': '1m'}"
                : PIPELINE.formatted(pick("", "", "", "'j1'"), random.nextInt(2), pick("", "'a'"));
        return admit("""
                {'type': 'template', 'name': '%s', 'request': %s, 'schedule':
                  {'cron': '%s', 'overlap': '%s', 'catchUp': '%s', 'catchUpWindow': '%s', 'pauseAfterFailures': %s}}""".formatted(
                        name,
                        request,
                        CRONS.get(name),
                        pick("queue", "skip", "replace", "allow"),
                        pick("all", "latest", "none"),
                        pick("100s", "7d"),
                        pick("0", "2")));
    }

    static Action named(String type, String name, String fields) {
        return admit("{'type': '" + type + "', 'template': '" + name + "'" + fields + "}");
    }

    private static Action admit(String json) {
        Action action = ToyTypes.ADMISSION
                .admit(ToyTypes.envelope(JobId.DEFAULT_TENANT, new Origin.Rest("call"), json))
                .action();
        assertThat(action).isNotInstanceOf(Action.Reject.class);
        return action;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
