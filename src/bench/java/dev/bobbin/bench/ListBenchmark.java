package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.Shell;
import dev.bobbin.service.FilledLedger;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "list",
        description = "Listings and the client's commands, with a full ledger. Exits with 1 if one is over its limit.")
final class ListBenchmark implements Callable<Integer> {
    private static final Duration SERVER_LIMIT = Duration.ofMillis(200);
    private static final Duration COMMAND_LIMIT = Duration.ofSeconds(1);

    @CommandLine.Mixin
    Stack stack = new Stack();

    @Option(names = "--jobs", description = "Remembered jobs (default: ${DEFAULT-VALUE}).")
    int jobs = 100_000;

    private final Report report = new Report("asked", "jobs shown", "median", "slowest", "limit");
    private boolean withinLimits = true;

    @Override
    public Integer call() throws Exception {
        try (Stack started = stack) {
            Replica replica = filled(started.installation());
            // The first call loads the classes, and is shown apart.
            listing(replica, "first listing after a restart", "", 1, 50);
            listing(replica, "the console's page, `bobbin list`", "", 50, 50);
            listing(replica, "the oldest page", "cursor=52", 50, 50);
            listing(replica, "a status that no job has", "status=failed", 50, 0);
            listing(replica, "a label that no job has", "label=team=none", 50, 0);
            listing(
                    replica,
                    "every filter at once",
                    "status=succeeded&type=wordcount&name=nightly&label=team=search&since=1h",
                    50,
                    50);
            listing(replica, "the largest page", "limit=1000", 50, 1_000);

            Shell shell = new Shell(ServerFiles.newFolder("benchmark-list"), Map.of("BOBBIN_URL", replica.url()));
            measure(
                    "`./bobbin status`, whole process",
                    1,
                    10,
                    COMMAND_LIMIT,
                    () -> shell.start("bobbin status old-0").exitsWith(0));
            measure(
                    "`./bobbin list`, whole process",
                    50,
                    10,
                    COMMAND_LIMIT,
                    () -> shell.start("bobbin list").exitsWith(0));
        }
        report.print();
        return withinLimits ? 0 : 1;
    }

    private Replica filled(Installation bobbin) throws IOException {
        Replica first = bobbin.start();
        ObjectNode template =
                new Jobs(stack.fileSystem(), stack.scratch()).local("template").put("name", "nightly");
        template.putObject("labels").put("team", "search");
        first.run(template);
        first.stop();
        FilledLedger.fill(bobbin, "template", jobs);
        return bobbin.start().awaitLeading();
    }

    private void listing(Replica replica, String what, String query, int times, int expected) throws Exception {
        measure(
                what,
                expected,
                times,
                SERVER_LIMIT,
                () -> assertThat(replica.get("/api/jobs?" + query).status()).isEqualTo(200));
        assertThat(replica.get("/api/jobs?" + query).json().get("jobs")).hasSize(expected);
    }

    private void measure(String what, int shown, int times, Duration limit, Report.Work work) throws Exception {
        List<Duration> took = new ArrayList<>();
        while (took.size() < times) {
            took.add(Report.time(work));
        }
        Duration slowest = Collections.max(took);
        withinLimits &= slowest.compareTo(limit) < 0;
        report.add(
                what,
                shown,
                Report.median(took).toMillis() + " ms",
                slowest.toMillis() + " ms",
                limit.toMillis() + " ms");
    }
}
