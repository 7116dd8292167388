package dev.bobbin.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/** A cluster that somebody else has set up, and an installation that knows it only from its files. */
final class Elsewhere implements AutoCloseable {
    static final String APPS = "/apps";

    final HadoopCluster cluster;
    final Installation bobbin;
    final ThreeJobs threeJobs;

    Elsewhere(HadoopCluster.Options options) throws Exception {
        cluster = HadoopCluster.start(ServerFiles.newFolder("elsewhere"), options);
        bobbin = new Installation(KafkaBroker.shared(), cluster.confDir());
        threeJobs = new ThreeJobs(bobbin, cluster.fileSystem());
        bobbin.set("bobbin.jars.allowed", threeJobs.jarFolder() + "," + APPS);
    }

    static Elsewhere with(Map<String, String> properties) throws Exception {
        return new Elsewhere(HadoopCluster.Options.FAST.withProperties(properties));
    }

    /** Returns the path. */
    String write(String path, byte[] content) throws IOException {
        try (OutputStream out = cluster.fileSystem().create(new Path(path))) {
            out.write(content);
        }
        return path;
    }

    /** What {@code bobbin doctor} prints of a queue. It must exit with this code. */
    String doctor(String queue, int exitCode) throws IOException {
        try (JavaProcess doctor = bobbin.set("bobbin.yarn.queue", queue)
                .command("doctor")
                .start(ServerFiles.newFolder("doctor").resolve("output.log"))) {
            assertThat(doctor.awaitExit(Replica.PATIENCE)).as(doctor::output).isEqualTo(exitCode);
            return doctor.output();
        }
    }

    @Override
    public void close() throws IOException {
        threeJobs.close();
        bobbin.close();
        cluster.close();
    }
}
