package dev.bobbin.cluster.yarn;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import dev.bobbin.cluster.ExtraJars;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.WholeFiles;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
        return upload(
                content(library),
                hashes.computeIfAbsent(library, unused -> hash(content(library))),
                library.fileName());
    }

    /** The operator's jars that these file systems need. Their names on the cluster are safe in any configuration. */
    public List<Path> uploadExtra(Collection<String> schemes) throws IOException {
        Optional<ExtraJars> extra = ExtraJars.of(hadoop.conf());
        if (extra.isEmpty()) {
            return List.of();
        }
        Set<Path> uploaded = new LinkedHashSet<>();
        for (java.nio.file.Path file : extra.get().neededFor(schemes, hadoop.conf())) {
            ByteSource content = MoreFiles.asByteSource(file);
            String hash = hash(content);
            uploaded.add(upload(content, hash, "bobbin-extra-" + hash + ".jar"));
        }
        return List.copyOf(uploaded);
    }

    private Path upload(ByteSource content, String hash, String name) throws IOException {
        Path jar = new Path(hadoop.workFolder(), "lib/" + hash + "/" + name);
        WholeFiles.createIfMissing(jar.getFileSystem(hadoop.conf()), jar, content::copyTo);
        return jar;
    }

    private static ByteSource content(TaskLibrary library) {
        return Resources.asByteSource(Resources.getResource(TaskJars.class, "/task-jars/" + library.fileName()));
    }

    private static String hash(ByteSource content) {
        try {
            return content.hash(Hashing.sha256()).toString().substring(0, 32);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
