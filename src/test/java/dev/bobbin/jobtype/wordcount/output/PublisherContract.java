package dev.bobbin.jobtype.wordcount.output;

import static dev.bobbin.testing.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.hadoop.FileSteps;
import dev.bobbin.hadoop.Hadoop;
import dev.bobbin.hadoop.Location;
import dev.bobbin.job.ErrorCode;
import dev.bobbin.job.JobException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stops a replica before each step that it takes, for good or for a while, on every route to a target. */
abstract class PublisherContract {
    private Configuration conf;
    private FileSteps steps;
    private Location attempts;
    private Location outputs;
    private boolean direct;
    private int runs;

    void use(Hadoop hadoop, Location attemptsFolder, Location outputsFolder, boolean tasksReachOutputs) {
        conf = hadoop.conf();
        steps = FileSteps.on(conf);
        attempts = attemptsFolder;
        outputs = outputsFolder;
        direct = tasksReachOutputs;
    }

    /** Which of {@link FileSteps}' methods to stop before. */
    boolean stopsBefore(String step) {
        return true;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSuccessorFinishesAfterACrashAtAnyStep(boolean overwrite) throws IOException {
        for (int step = 0; ; step++) {
            Location target = newTarget();
            Run old = overwrite ? new Run(target, 2, false).finish() : null;
            Run run = new Run(target, 1, overwrite).describe(steps);
            AtomicInteger left = new AtomicInteger(step);
            try {
                run.publish(before(() -> {
                    if (left.getAndDecrement() <= 0) {
                        throw new IllegalStateException("crash");
                    }
                }));
                assertThat(step).isPositive();
                run.cleanUp().assertPublished();
                return;
            } catch (IllegalStateException crash) {
                Map<String, String> seen = read(target);
                if (target.isS3() ? seen.containsKey("_SUCCESS") : !seen.isEmpty()) {
                    seen.keySet().removeIf(name -> name.startsWith("_bobbin-"));
                    assertThat(seen)
                            .as("after step %d", step)
                            .isIn(run.expected(), old == null ? null : old.expected());
                }
            }
            run.publish(steps).cleanUp().assertPublished();
        }
    }

    /** The successor finishes, and perhaps a newer job replaces its result, while the old leader sleeps. */
    @ParameterizedTest
    @CsvSource({"false,false,true", "true,false,false", "true,true,true", "true,true,false"})
    void aReplicaPausedAtAnyStepChangesNothingWhenItWakes(boolean overwrite, boolean newerJob, boolean cleanedUp)
            throws IOException {
        for (int step = 0; ; step++) {
            Location target = newTarget();
            if (overwrite) {
                new Run(target, 2, false).finish();
            }
            Run run = new Run(target, 1, overwrite).describe(steps);
            AtomicReference<Run> latest = new AtomicReference<>();
            FileSteps paused = pausedAt(step, () -> {
                run.publish(steps);
                if (cleanedUp) {
                    run.cleanUp();
                }
                latest.set(newerJob ? new Run(target, 3, true).finish() : run);
            });
            ignoringFailure(() -> run.publish(paused));
            if (latest.get() == null) {
                assertThat(step).isPositive();
                return;
            }
            if (!cleanedUp) {
                run.cleanUp();
            }
            latest.get().assertPublished();
            assertThat(steps.status(run.destination.attemptFolder())).isEmpty();
        }
    }

    /** The old leader wakes up and finishes first. It is the paused one whose word counts. */
    @Test
    void aSuccessorSucceedsWhenItsPredecessorOvertakesIt() throws IOException {
        for (int step = 0; ; step++) {
            Location target = newTarget();
            new Run(target, 1, false).finish();
            Run run = new Run(target, 1, true).describe(steps);
            AtomicBoolean overtaken = new AtomicBoolean();
            run.publish(pausedAt(step, () -> {
                run.publish(steps);
                overtaken.set(true);
            }));
            run.cleanUp().assertPublished();
            if (!overtaken.get()) {
                return;
            }
        }
    }

    @Test
    void describingLateChangesNothing() throws IOException {
        for (int step = 0; ; step++) {
            Run run = new Run(newTarget(), 1, false);
            FileSteps paused = pausedAt(step, run::finish);

            ignoringFailure(() -> run.describe(paused));

            if (steps.status(run.destination.target()).isEmpty()) {
                assertThat(step).isPositive();
                return;
            }
            run.assertPublished();
            assertThat(steps.status(run.destination.attemptFolder())).isEmpty();
        }
    }

    @Test
    void describingTwiceShowsNothingAndDoesNoHarm() throws IOException {
        Run run = new Run(newTarget(), 2, false).describe(steps).describe(steps);

        assertThat(steps.status(run.destination.target())).isEmpty();
        run.publish(steps).cleanUp().assertPublished();
    }

    @Test
    void replacesOnlyAnEarlierResultAndOnlyWhenAsked() throws IOException {
        Location foreign = newTarget();
        write(foreign.child("part-r-00000"), "theirs");
        write(foreign.child("_METADATA"), "{\"format\": \"theirs\"}");
        Location annotated = new Run(newTarget(), 1, false).finish().destination.target();
        write(annotated.child("notes.txt"), "mine");
        Location earlier = new Run(newTarget(), 1, false).finish().destination.target();

        for (Location target : List.of(foreign, annotated, earlier)) {
            Map<String, String> before = read(target);
            Run run = new Run(target, 1, !target.equals(earlier)).describe(steps);

            assertRefused(ErrorCode.OUTPUT_EXISTS, () -> run.publish(steps));

            run.cleanUp();
            assertThat(read(target)).isEqualTo(before);
        }
    }

    @Test
    void keepsTheEarlierResultWhenTheNewOneIsRefused() throws IOException {
        Run old = new Run(newTarget(), 2, false).finish();
        Run run = new Run(old.destination.target(), 1, true).describe(steps);
        FileSteps overQuota = through((method, args) -> {
            boolean bringsNewResult = method.getName().equals("sendUpload")
                    || (method.getName().equals("rename")
                            && ((Location) args[0]).name().equals("result"));
            if (bringsNewResult) {
                throw new IOException("over quota");
            }
        });

        assertThatThrownBy(() -> run.publish(overQuota)).hasMessage("over quota");

        run.cleanUp();
        old.assertPublished();
    }

    @Test
    void publishesAPartLargerThanOneUploadRequest() throws IOException {
        Run run = new Run(newTarget(), 1, false);
        String part = "0123456789\t1\n".repeat(700_000);
        write(run.destination.result().child("part-r-00000"), part);

        Location target = run.finish().destination.target();

        assertThat(part.equals(read(target).get("part-r-00000"))).isTrue();
    }

    @Test
    void failsWhenTheResultWasLost() throws IOException {
        Run run = new Run(newTarget(), 1, false).describe(steps).cleanUp();

        assertThatThrownBy(() -> run.publish(steps)).isInstanceOfAny(IOException.class, JobException.class);
        assertThat(steps.list(run.destination.target().parent())).isEmpty();
    }

    private interface Interlude {
        void run() throws IOException;
    }

    private FileSteps pausedAt(int step, Interlude meanwhile) {
        AtomicInteger left = new AtomicInteger(step);
        return before(() -> {
            if (left.getAndDecrement() == 0) {
                try {
                    meanwhile.run();
                } catch (IOException | JobException e) {
                    throw new AssertionError("The other replica failed at step " + step, e);
                }
            }
        });
    }

    private FileSteps before(Runnable eachStep) {
        return through((method, args) -> {
            if (stopsBefore(method.getName())) {
                eachStep.run();
            }
        });
    }

    private interface Gate {
        void pass(Method step, Object[] args) throws IOException;
    }

    /** The real steps, one at a time, each after the gate. */
    private FileSteps through(Gate gate) {
        return (FileSteps) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {FileSteps.class}, (proxy, method, args) -> {
                    synchronized (gate) {
                        gate.pass(method, args);
                        try {
                            return method.invoke(steps, args);
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    }
                });
    }

    private static void ignoringFailure(Interlude fencedWork) {
        try {
            fencedWork.run();
        } catch (IOException | JobException e) {
            // The ledger takes no word from a replica that has lost the lead.
        }
    }

    private Location newTarget() {
        return outputs.child("case-" + ++runs).child("out ${a}, [1] %20");
    }

    private void write(Location file, String content) throws IOException {
        try (OutputStream out = file.toPath().getFileSystem(conf).create(file.toPath())) {
            out.write(content.getBytes(UTF_8));
        }
    }

    /** Empty parts are left out, since they add nothing to a result. */
    private Map<String, String> read(Location folder) throws IOException {
        Map<String, String> files = new TreeMap<>();
        if (steps.status(folder).isPresent()) {
            RemoteIterator<LocatedFileStatus> listing =
                    folder.toPath().getFileSystem(conf).listFiles(folder.toPath(), true);
            while (listing.hasNext()) {
                Location file = Location.of(listing.next().getPath());
                try (InputStream in = steps.open(file)) {
                    files.put(
                            file.toString().substring(folder.toString().length() + 1),
                            new String(in.readAllBytes(), UTF_8));
                }
            }
        }
        files.entrySet()
                .removeIf(file ->
                        file.getKey().startsWith("part-") && file.getValue().isEmpty());
        return files;
    }

    /** An attempt whose tasks have ended. */
    private final class Run {
        final String id = ++runs + "-1";
        final String metadata = "{\"format\": \"bobbin-wordcount\", \"runId\": \"" + id + "\"}";
        final Map<String, String> parts = new TreeMap<>();
        final Destination destination;

        Run(Location target, int partCount, boolean overwrite) throws IOException {
            destination = new Destination(
                    target, overwrite, attempts.child(id), target.parent().child("_bobbin-" + id), direct);
            for (int part = 0; part < partCount; part++) {
                parts.put("part-r-0000" + part, id + "\t" + part + "\n");
                write(destination.result().child("part-r-0000" + part), id + "\t" + part + "\n");
            }
        }

        Run describe(FileSteps through) throws IOException {
            new Publisher(through, destination).describe(metadata.getBytes(UTF_8), Map.of("log", id.getBytes(UTF_8)));
            return this;
        }

        Run publish(FileSteps through) throws IOException {
            new Publisher(through, destination).publish();
            return this;
        }

        Run cleanUp() throws IOException {
            steps.delete(destination.scratch());
            steps.delete(destination.attemptFolder());
            return this;
        }

        Run finish() throws IOException {
            return describe(steps).publish(steps).cleanUp();
        }

        Map<String, String> expected() {
            Map<String, String> files = new TreeMap<>(parts);
            files.putAll(Map.of("_METADATA", metadata, "_LOG/log", id, "_SUCCESS", ""));
            return files;
        }

        void assertPublished() throws IOException {
            Location target = destination.target();
            assertThat(read(target)).isEqualTo(expected());
            assertThat(steps.list(target.parent()))
                    .extracting(entry -> entry.getPath().getName())
                    .containsExactly(target.name());
        }
    }
}
