package dev.bobbin.client.terminal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Map;

/** Shows a job on its way: as one line that is redrawn on a terminal, and elsewhere as a line for each real change. */
public final class ProgressLine implements AutoCloseable {
    private static final String ERASE_LINE = "\r\u001b[K";
    private static final int BAR_WIDTH = 24;
    private static final int PERCENT_PER_LINE = 10;

    private final PrintWriter out;
    private final boolean live;
    private final Map<String, String> stepStatuses = new HashMap<>();
    private String lastStep = "";
    private String lastReasons = "";

    ProgressLine(PrintWriter out, boolean live) {
        this.out = out;
        this.live = live;
    }

    /** The writer must be standard error's. */
    public static ProgressLine on(PrintWriter standardError) throws InterruptedException {
        ProgressLine progress = new ProgressLine(standardError, !"dumb".equals(System.getenv("TERM")) && isTerminal(2));
        // After Ctrl-C the prompt would follow the bar on its line.
        Runtime.getRuntime().addShutdownHook(new Thread(progress::erase));
        return progress;
    }

    public void show(JsonNode job) {
        String status = job.path("status").asText();
        int percent = Formats.percent(job);
        int attempt = job.path("attempt").asInt();
        String attemptNote = attempt > 1 ? " attempt " + attempt : "";
        String reasons = Formats.list(job.path("waitingFor"));
        if (!reasons.isEmpty() && !reasons.equals(lastReasons)) {
            note("Waiting for " + reasons);
        }
        lastReasons = reasons;
        for (JsonNode step : job.path("steps")) {
            String current = step.path("status").asText();
            if (!current.equals(
                    requireNonNullElse(stepStatuses.put(step.path("id").asText(), current), "PENDING"))) {
                note("Step " + step.path("id").asText() + " " + current);
            }
        }

        String step = status + attemptNote + percent / PERCENT_PER_LINE;
        if (live) {
            // Short, because a line that wraps cannot be redrawn.
            String done = Formats.bar(percent / 100.0, BAR_WIDTH);
            String bar = done + "░".repeat(Math.max(0, BAR_WIDTH - done.length()));
            out.print(ERASE_LINE
                    + SafeText.line(
                            "%-9s %s %3d%% %s%s".formatted(status, bar, percent, Formats.elapsed(job), attemptNote)));
            out.flush();
        } else if (!step.equals(lastStep)) {
            note(job.path("jobId").asText() + " " + status + " " + percent + "%" + attemptNote);
        }
        lastStep = step;
    }

    /** A line that stays. */
    public void note(String text) {
        erase();
        out.println(SafeText.joined(text));
    }

    @Override
    public void close() {
        erase();
    }

    private void erase() {
        if (live) {
            out.print(ERASE_LINE);
            out.flush();
        }
    }

    /** For standard output (1) or standard error (2). {@code System.console()} cannot tell the streams apart. */
    public static boolean isTerminal(int descriptor) throws InterruptedException {
        try {
            return new ProcessBuilder("/bin/sh", "-c", "test -t " + descriptor)
                            .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                            .redirectError(ProcessBuilder.Redirect.INHERIT)
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException noShell) {
            return false;
        }
    }
}
