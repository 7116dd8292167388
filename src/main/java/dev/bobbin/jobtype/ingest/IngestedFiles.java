package dev.bobbin.jobtype.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.hadoop.Location;
import dev.bobbin.job.ErrorCode;
import dev.bobbin.job.JobException;
import dev.bobbin.job.JobState;
import dev.bobbin.job.JobStatus;
import dev.bobbin.job.Texts;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import dev.bobbin.tasks.protocol.TaskException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Tells other jobs which files an ingest job brought. */
public final class IngestedFiles {
    private IngestedFiles() {}

    /**
     * The files that any attempt of these jobs copied, sorted, each once. One that a manifest lists is named even if it
     * has been deleted since, so that its reader fails rather than misses it.
     *
     * @param runs from {@link AttemptContext#runsOf}
     * @throws JobException if a run is not an ingest job, or a successful one's manifest is gone
     */
    public static List<Path> broughtBy(List<JobState> runs, Configuration conf) throws IOException {
        Set<Path> files = new TreeSet<>();
        for (JobState run : runs) {
            if (!IngestJobType.NAME.equals(run.submission().type())) {
                throw JobException.invalid("The job " + Texts.quote(run.id()) + " is not an " + IngestJobType.NAME
                        + " job. Name one in inputFrom, or use inputPaths with after.");
            }
            JsonNode spec = run.request().spec();
            if (run.attempts().isEmpty() || spec.path("dryRun").asBoolean()) {
                continue;
            }
            Mirror mirror =
                    Mirror.at(Location.parse(spec.path("outputPath").asText()).toPath(), conf);
            try {
                for (String name : copiedBy(run, mirror)) {
                    files.add(mirror.target(name));
                }
            } catch (TaskException e) {
                throw IngestJobType.asJobException(e);
            }
        }
        return List.copyOf(files);
    }

    private static Set<String> copiedBy(JobState run, Mirror mirror) throws IOException {
        Set<String> names = new HashSet<>();
        int attempts = run.attempts().size();
        boolean succeeded = run.status() == JobStatus.SUCCEEDED;
        for (int attempt = 1; attempt <= attempts; attempt++) {
            Path manifest = Manifest.path(mirror, run, attempt);
            if (mirror.status(manifest).isPresent()) {
                names.addAll(Manifest.copied(mirror, manifest));
            } else if (succeeded && attempt == attempts) {
                throw new JobException(
                        ErrorCode.INPUT_NOT_FOUND,
                        "The manifest " + Texts.quote(manifest) + " of " + Texts.quote(run.id())
                                + " is gone. Restore it, or name the files in inputPaths.");
            }
        }
        if (attempts > 1 || !succeeded) {
            // An attempt that was killed has no manifest, but every file that it landed has a receipt.
            names.addAll(new Receipts(mirror)
                    .landedBy(Set.of(Manifest.runOf(run)), name -> !names.contains(name))
                    .keySet());
        }
        return names;
    }
}
