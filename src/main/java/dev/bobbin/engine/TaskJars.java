package dev.bobbin.engine;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.Resources;
import dev.bobbin.hadoop.Hadoop;
import dev.bobbin.hadoop.TaskLibrary;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Puts Bobbin's task jars on the cluster: once for each content, and again if somebody deletes one. */
@Singleton
public final class TaskJars {
    private final Hadoop hadoop;
    private final Map<TaskLibrary, String> hashes = new ConcurrentHashMap<>();

    public TaskJars(Hadoop hadoop) {
        this.hadoop = hadoop;
    }

    Path upload(TaskLibrary library) throws IOException {
        Path folder = new Path(hadoop.workFolder(), "lib/" + hashes.computeIfAbsent(library, TaskJars::hash));
        Path jar = new Path(folder, library.fileName());
        FileSystem fs = jar.getFileSystem(hadoop.conf());
        if (fs.exists(jar)) {
            return jar;
        }
        // Nodes refuse a file whose time has changed, so an existing jar is never replaced.
        Path partial = new Path(folder, "." + UUID.randomUUID());
        try {
            try (OutputStream out = fs.create(partial)) {
                content(library).copyTo(out);
            }
            if (!fs.rename(partial, jar) && !fs.exists(jar)) {
                throw new IOException("Could not rename " + partial + " to " + jar);
            }
        } finally {
            fs.delete(partial, false);
        }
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
