package dev.bobbin.jobtype.wordcount.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.JobException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;

/** Attempts with results to publish on a real file system, and ways to stop a publisher between its steps. */
abstract class PublisherCase {
    FileSteps steps;

    private Configuration conf;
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

    interface Interlude {
        void run() throws IOException;
    }

    FileSteps pausedAt(int step, Interlude meanwhile) {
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

    FileSteps before(Runnable eachStep) {
        return through((method, args) -> {
            if (stopsBefore(method.getName())) {
                eachStep.run();
            }
        });
    }

    interface Gate {
        void pass(Method step, Object[] args) throws IOException;
    }

    /** The real steps, one at a time, each after the gate. */
    FileSteps through(Gate gate) {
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

    enum Fault {
        /** One step is refused. */
        ONCE,
        /** That step and all after it are refused. */
        FOR_GOOD,
        /** The step is taken, but its answer is lost, and so are all steps after it. */
        ANSWER_LOST
    }

    /** Steps of which the one with this number meets a fault. {@code met} tells whether there were that many. */
    FileSteps faultyAt(int step, Fault fault, AtomicBoolean met) {
        AtomicInteger left = new AtomicInteger(step);
        return through((method, args) -> {
            if (met.get() && fault != Fault.ONCE) {
                throw new AccessDeniedException("refused");
            }
            if (stopsBefore(method.getName()) && left.getAndDecrement() == 0) {
                met.set(true);
                if (fault != Fault.ANSWER_LOST) {
                    throw new AccessDeniedException("refused");
                }
                try {
                    if (method.invoke(steps, args) instanceof Closeable stream) {
                        stream.close();
                    }
                } catch (ReflectiveOperationException failedAnyway) {
                    throw new IOException(failedAnyway);
                }
                throw new IllegalStateException("an error that nobody knows");
            }
        });
    }

    static void ignoringFailure(Interlude fencedWork) {
        try {
            fencedWork.run();
        } catch (IOException | JobException e) {
            // The ledger takes no word from a replica that has lost the lead.
        }
    }

    Location newTarget() {
        return outputs.child("case-" + ++runs).child("out ${a}, [1] %20");
    }

    void write(Location file, String content) throws IOException {
        try (OutputStream out = file.toPath().getFileSystem(conf).create(file.toPath())) {
            out.write(content.getBytes(UTF_8));
        }
    }

    /** Empty parts are left out, since they add nothing to a result. */
    Map<String, String> read(Location folder) throws IOException {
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
    final class Run {
        final String id = ++runs + "-1";
        final String metadata;
        final Map<String, String> parts = new TreeMap<>();
        final Destination destination;

        Run(Location target, int partCount, boolean overwrite) throws IOException {
            destination = new Destination(
                    target, overwrite, attempts.child(id), target.parent().child("_bobbin-" + id), direct);
            metadata = """
                    {"format": "bobbin-wordcount", "runId": "%s",
                     "request": {"outputPath": "%s", "outputLayout": "exact", "overwrite": %s}, "inputs": []}
                    """.formatted(id, target, overwrite);
            steps.createFolders(destination.attemptFolder());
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

        /** Publishes as the job type does, for a tenant that may still write there. */
        List<String> publishAsJob(FileSteps through) throws IOException {
            return new Publisher(through, destination).publishIfAllowed(() -> true);
        }

        /** Stops where the earlier result is no longer whole in the target, and the new one not yet. */
        Run publishHalf(String stopAt) throws IOException {
            tryToPublishHalf(stopAt);
            assertThat(read(destination.target())).doesNotContainKey("_SUCCESS");
            return this;
        }

        /** @param stopAt on S3, the object that is not completed */
        void tryToPublishHalf(String stopAt) {
            AtomicBoolean stopped = new AtomicBoolean();
            Location target = destination.target();
            ignoringFailure(() -> publish(through((method, args) -> {
                boolean last = target.isS3()
                        ? method.getName().equals("completeUpload") && args[0].equals(target.child(stopAt))
                        : method.getName().equals("rename")
                                && args[1].equals(target)
                                && steps.status(target).isEmpty();
                if (last || stopped.get()) {
                    stopped.set(true);
                    throw new IOException("away");
                }
            })));
        }

        /** Leaves in the attempt's folder only what the first release wrote there. */
        Run asFirstRelease() throws IOException {
            for (FileStatus entry : steps.list(destination.attemptFolder())) {
                Location file = Location.of(entry.getPath());
                if (file.name().equals("destination") || file.name().startsWith("begun-")) {
                    steps.delete(file);
                } else if (file.name().startsWith("uploads-")) {
                    steps.rename(file, file.parent().child(file.name().replace(".json", "")));
                }
            }
            return this;
        }

        Run cleanUp() throws IOException {
            return cleanUp(steps);
        }

        /** In the order of the dispatcher's sweep. */
        Run cleanUp(FileSteps through) throws IOException {
            for (FileStatus entry : steps.list(destination.attemptFolder())) {
                if (!EndedAttempt.needs(entry.getPath().getName())) {
                    steps.delete(Location.of(entry.getPath()));
                }
            }
            List<Location> scratches = destination.target().isS3() ? List.of() : List.of(destination.scratch());
            Optional<EndedAttempt> ended = EndedAttempt.in(through, destination.attemptFolder(), scratches);
            if (ended.isPresent()) {
                ended.get().settle();
            }
            return lose();
        }

        Run lose() throws IOException {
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

        void assertThisOrPublished(Run other) throws IOException {
            (read(destination.target()).equals(other.expected()) ? other : this).assertPublished();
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
