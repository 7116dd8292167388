package dev.bobbin.jobtype.wordcount.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.JobException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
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
