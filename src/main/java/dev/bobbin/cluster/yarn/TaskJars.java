package dev.bobbin.cluster.yarn;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.Resources;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.WholeFiles;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.Path;

/** Puts Bobbin's task jars on the cluster: once for each content, and again if somebody deletes one. */
@Singleton
public final class TaskJars {
    private final Hadoop hadoop;
    private final Map<TaskLibrary, String> hashes = new ConcurrentHashMap<>();

    public TaskJars(Hadoop hadoop) {
        this.hadoop = hadoop;
    }

    public Path upload(TaskLibrary library) throws IOException {
        Path folder = new Path(hadoop.workFolder(), "lib/" + hashes.computeIfAbsent(library, TaskJars::hash));
        Path jar = new Path(folder, library.fileName());
        WholeFiles.createIfMissing(jar.getFileSystem(hadoop.conf()), jar, content(library)::copyTo);
        return jar;
    }

    private static ByteSource content(TaskLibrary library) {
        return Resources.asByteSource(Resources.getResource(TaskJars.class, "/task-jars/" + library.fileName()));
    }

    private static String hash(TaskLibrary library) {
        try {
            return content(library).hash(Hashing.sha256()).toString().substring(0, 32);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
