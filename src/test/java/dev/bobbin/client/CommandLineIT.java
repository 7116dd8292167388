package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The client as a process, through the launcher. */
class CommandLineIT {
    private final Workbench bench = Workbench.shared();
    private final Replica rest = bench.rest();
    private final Shell shell = bench.shell();

    @Test
    void aWordCountIsFollowedInPlainLinesAndItsWideWordsLineUp() throws IOException {
        Files.writeString(bench.folder.resolve("wide.txt"), "数据 数据 数据 数据 Abc abc q\u0301 skip");
        rest.submit(Workbench.wordCount("cli-gate").put("after", "cli-key"));

        try (Shell.Run run = shell.with("LC_ALL", "C")
                .start(
                        "bobbin wordcount wide.txt -o counts --id cli-wide --after cli-gate --lowercase --stop-words skip -l '组=a=b' -w")) {
            await().atMost(Replica.PATIENCE).until(() -> run.err().contains("cli-wide PENDING 0%\n"));
            rest.submit(Workbench.wordCount("cli-key"));

            assertThat(run.exitsWith(0).out())
                    .startsWith("cli-wide SUCCEEDED\n")
                    .contains("组=a=b")
                    .endsWith("  数据  4  " + "█".repeat(30) + "\n  abc   2  " + "█".repeat(15) + "\n  q\u0301     1  "
                            + "█".repeat(8) + "\n");
            assertThat(run.err()).containsOnlyOnce("Waiting for cli-gate\n").doesNotContain("\r", "\u001b");
        }
    }

    @Test
    void onATerminalTheProgressIsOneLineThatIsRedrawn() throws IOException {
        shell.require("script --version");
        bench.upload("slow/file.txt", "x".repeat(30_000));

        Shell.Run run = shell.with("TERM", "xterm")
                .start("script -qec 'bobbin ftp-ingest partner /slow -o raw/slow --id cli-slow"
                        + " --max-bytes-per-second 20000 --wait </dev/null | cat' /dev/null");

        assertThat(run.exitsWith(0).out())
                .containsPattern(
                        "^(\r\u001b\\[K(PENDING|RUNNING) +[█░]{24} +\\d+%[^\n\r]*|\r\u001b\\[K(Waiting.*\r\n)?){2,}cli-slow SUCCEEDED")
                .contains("1 copied");
        assertThat(bench.folder.resolve("raw/slow/file.txt")).hasSize(30_000);
    }

    @Test
    void aJarTakesItsArgumentsAsYarnJarDoes() throws IOException {
        Files.write(bench.folder.resolve("apps/lib.jar"), Jars.zip(Map.of("a", new byte[1])));

        JsonNode job = shell.start("bobbin jar --json -w apps/probe.jar echo -Dx=1 -libjars apps/lib.jar -D y=2"
                        + " --files 'input.txt#words' '' @file --help -files kept")
                .exitsWith(0)
                .json();

        assertThat(job.at("/request/libJars")).extracting(JsonNode::asText).containsExactly("apps/lib.jar");
        assertThat(job.at("/request/files")).extracting(JsonNode::asText).containsExactly("input.txt#words");
        assertThat(shell.start("bobbin logs " + job.get("jobId").asText())
                        .exitsWith(0)
                        .out())
                .contains("[echo, -Dx=1, -D, y=2, , @file, --help, -files, kept]");
    }

    @Test
    void aFailedJobExitsWithOneAndCannotControlTheTerminal() {
        String hostile = "\u001b[2J\u009b2J\u202e\u0007";
        ObjectNode request = Workbench.probe("cli-hostile", "throw", hostile);
        request.putObject("labels").put("note", hostile);
        rest.run(request);

        Shell.Run status = shell.start("bobbin status cli-hostile").exitsWith(1);
        Shell.Run json = shell.start("bobbin --json status cli-hostile").exitsWith(1);
        Shell.Run logs = shell.start("bobbin logs cli-hostile").exitsWith(0);

        assertThat(status.err()).startsWith("bobbin: TASK_FAILED: ").hasLineCount(1);
        assertThat(json.json()).isEqualTo(rest.job("cli-hostile"));
        assertThat(logs.out()).contains("\n\tat dev.bobbin");
        assertThat(List.of(status.out(), status.err(), json.out(), logs.out()))
                .allSatisfy(text -> assertThat(text)
                        .containsIgnoringCase("\\u001b[2J\\u009b2J\\u202e\\u0007")
                        .doesNotContain("\u001b", "\u009b", "\u202e", "\u0007"));
    }

    @Test
    void aJobIsSubmittedListedCancelledAndRerun() throws IOException {
        ObjectNode request = Workbench.wordCount("cli-held").put("after", "cli-release");
        request.putObject("labels").put("cli", "a&b +c");
        Files.writeString(bench.folder.resolve("request.json"), request.toString());

        assertThat(shell.start("bobbin submit request.json").exitsWith(0).out()).isEqualTo("cli-held\n");
        assertThat(shell.start("bobbin list -l 'cli=a&b +c' --status pending,running")
                        .exitsWith(0)
                        .out())
                .matches("JOB +TYPE .*\ncli-held +wordcount +PENDING .* waiting for cli-release\n");
        assertThat(shell.start("bobbin cancel cli-held").exitsWith(0).out()).isEqualTo("cli-held is cancelled.\n");
        rest.run(Workbench.wordCount("cli-release"));
        assertThat(shell.start("bobbin rerun cli-held --id cli-again --wait")
                        .exitsWith(0)
                        .out())
                .startsWith("cli-again SUCCEEDED")
                .containsPattern("Rerun of +cli-held");
        assertThat(shell.start("bobbin submit - --wait <request.json")
                        .exitsWith(1)
                        .err())
                .contains("CANCELLED");

        JsonNode newest =
                shell.start("bobbin list -l cli -n 1 --json").exitsWith(0).json();
        JsonNode older = shell.start("bobbin list -l cli --json --cursor "
                        + newest.get("nextCursor").asText())
                .exitsWith(0)
                .json();
        assertThat(newest.findValuesAsText("jobId")).containsExactly("cli-again");
        assertThat(older.get("jobs"))
                .extracting(job -> job.get("jobId").asText())
                .containsExactly("cli-held");
        assertThat(older.get("nextCursor").isNull()).isTrue();
    }

    @Test
    void mistakesGetOneLineAndTheirExitCode() {
        shell.start("bobbin stauts").refusesWith(2, "Did you mean 'status'?");
        shell.start("bobbin wordcount input.txt").refusesWith(2, "--output", "bobbin wordcount --help");
        assertThat(shell.start("bobbin help wordcount").exitsWith(0).out()).contains("--tokenizer");
        shell.start("bobbin wordcount /etc -o counts --wait").refusesWith(2, "FORBIDDEN");
        shell.start("bobbin submit missing.json").refusesWith(2, "missing.json");
        shell.start("bobbin submit /dev/zero").refusesWith(2, "REQUEST_TOO_LARGE");
        shell.start("bobbin status 'no/such job?' --wait").refusesWith(2, "JOB_NOT_FOUND", "'no/such job?'");
        shell.start("bobbin list --url http://me:secret@" + Ports.freeAddress()).refusesWith(2, "no user name");
        shell.start("bobbin --url " + Ports.freeAddress() + " status any --wait")
                .refusesWith(3, "Cannot reach", "BOBBIN_URL");
    }

    @Test
    void aDownstreamRerunWaitsForEveryJobThatItStarts() {
        rest.submit(Workbench.wordCount("cli-first").put("after", "cli-go"));
        rest.submit(Workbench.wordCount("cli-second").put("after", "cli-first").put("inputPaths", "no-such-file"));
        shell.start("bobbin cancel cli-first").exitsWith(0);
        rest.run(Workbench.wordCount("cli-go"));

        Shell.Run rerun =
                shell.start("bobbin rerun cli-first --downstream --wait").exitsWith(1);

        assertThat(rerun.out())
                .containsPattern("^cli-first\\.rerun-\\w+ +SUCCEEDED")
                .containsPattern("cli-second\\.r\\w+ +FAILED");
        assertThat(rerun.err()).contains("Also started: cli-second.r", "INPUT_NOT_FOUND");
        assertThat(shell.start("bobbin status cli-first").exitsWith(1).out())
                .containsPattern("Rerun as +cli-first\\.rerun-");
    }

    @Test
    void itTellsItsVersion() {
        assertThat(shell.start("bobbin --version").exitsWith(0).out()).matches("bobbin \\d+\\.\\d+\\.\\d+\n");
    }

    @Test
    void bashCompletesCommandsOptionsAndChoices() {
        Shell.Run run = shell.start("""
                set +euo pipefail
                source <(bobbin completion)
                compopt() { :; }
                offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"; _complete_bobbin; echo "${COMPREPLY[*]}"; }
                offer bobbin ftp
                offer bobbin rerun --down
                offer bobbin wordcount --tokenizer ch
                """);

        assertThat(run.exitsWith(0).out().lines()).containsExactly("ftp-ingest", "--downstream", "chinese");
    }
}
