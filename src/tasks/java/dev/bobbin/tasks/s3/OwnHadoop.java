package dev.bobbin.tasks.s3;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.jspecify.annotations.Nullable;

/** The release of Hadoop that S3A was built for, which the S3 jar carries, in a class loader of its own. */
final class OwnHadoop {
    private static final String JAR = "dev/bobbin/tasks/s3/hadoop.jar";
    private static final List<String> SHARED =
            Arrays.asList("java.", "javax.", "com.amazonaws.", Bucket.class.getName());

    private static @Nullable ClassLoader loader;

    private OwnHadoop() {}

    /** {@code nodes} must have the S3 jar. */
    static Bucket connect(URI bucket, Map<String, String> settings, ClassLoader nodes) throws IOException {
        ClassLoader own = loader(nodes);
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        // Hadoop finds its defaults and its plug-ins through this one.
        Thread.currentThread().setContextClassLoader(own);
        try {
            Bucket connected = own.loadClass("dev.bobbin.tasks.s3.S3aBucket")
                    .asSubclass(Bucket.class)
                    .getConstructor()
                    .newInstance();
            connected.connect(bucket, settings);
            return connected;
        } catch (ReflectiveOperationException e) {
            throw new IOException("S3A could not be loaded: " + (e.getCause() == null ? e : e.getCause()), e);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    private static synchronized ClassLoader loader(ClassLoader nodes) throws IOException {
        if (loader == null) {
            URL nested = requireNonNull(nodes.getResource(JAR), "Bobbin's S3 jar is not on the class path");
            // YARN deletes the container's temporary folder.
            Path hadoop = Files.createTempFile("s3-hadoop", ".jar");
            try (InputStream in = nested.openStream()) {
                Files.copy(in, hadoop, StandardCopyOption.REPLACE_EXISTING);
            }
            URL s3Jar = URI.create(nested.toString().replace(JAR, "")).toURL();
            loader = new ApplicationClassLoader(new URL[] {hadoop.toUri().toURL(), s3Jar}, nodes, SHARED);
        }
        return loader;
    }
}
