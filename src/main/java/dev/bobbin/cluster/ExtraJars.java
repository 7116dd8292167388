package dev.bobbin.cluster;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.util.StringUtils;

/**
 * The operator's own jars, in a folder and the folders directly in it. Kafka and Hadoop find their classes through the
 * context class loader, which every thread of the service inherits. Bobbin's own libraries come first.
 */
public final class ExtraJars extends URLClassLoader {
    public static final String VARIABLE = "BOBBIN_EXTRA_JARS";

    static {
        registerAsParallelCapable();
    }

    private final Path folder;
    private final Map<String, Path> jarsByUrl = new HashMap<>();

    /** A folder that does not exist holds none. */
    public ExtraJars(Path folder, ClassLoader parent) throws IOException {
        super("extra-jars", new URL[0], parent);
        this.folder = folder.toAbsolutePath().normalize();
        for (Path jar : find(this.folder)) {
            try {
                new JarFile(jar.toFile()).close();
            } catch (IOException e) {
                throw new IOException(
                        jar + " is not a readable jar (" + e.getMessage() + "). Replace or remove it.", e);
            }
            URL url = jar.toUri().toURL();
            addURL(url);
            jarsByUrl.put(url.toString(), jar);
        }
    }

    /** Hidden names are left out: a Kubernetes volume has each file a second time below one. */
    private static List<Path> find(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(folder, 2, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .filter(file -> !("/" + folder.relativize(file)).contains("/."))
                    .sorted()
                    .toList();
        }
    }

    public static Optional<ExtraJars> of(Configuration serviceConf) {
        return serviceConf.getClassLoader() instanceof ExtraJars jars ? Optional.of(jars) : Optional.empty();
    }

    public Path folder() {
        return folder;
    }

    public List<Path> all() {
        return jarsByUrl.values().stream().sorted().toList();
    }

    /**
     * The jars that tasks need for these file systems: each that holds a driver, or a class that an {@code fs.SCHEME.*}
     * setting names, and the jars beside it, which may be its libraries.
     */
    public List<Path> neededFor(Collection<String> schemes, Configuration serviceConf) throws IOException {
        if (jarsByUrl.isEmpty()) {
            return List.of();
        }
        List<String> words = new ArrayList<>();
        for (String scheme : schemes) {
            serviceConf
                    .getPropsWithPrefix("fs." + scheme + ".")
                    .values()
                    .forEach(value -> words.addAll(StringUtils.getTrimmedStringCollection(value)));
            announcedDriver(scheme).ifPresent(words::add);
        }
        Set<Path> folders = words.stream()
                .filter(word -> word.matches("[\\w$.]+"))
                .flatMap(name -> Stream.ofNullable(getResource(name.replace('.', '/') + ".class")))
                .flatMap(url -> Stream.ofNullable(jarsByUrl.get(url.getPath().replaceFirst("!/[^!]*$", ""))))
                .map(Path::getParent)
                .collect(Collectors.toSet());
        return all().stream().filter(jar -> folders.contains(jar.getParent())).toList();
    }

    /** One that needs no {@code fs.SCHEME.impl}. There may be none, if only the nodes have the driver. */
    private static Optional<String> announcedDriver(String scheme) throws IOException {
        try {
            return Optional.of(FileSystem.getFileSystemClass(scheme, null).getName());
        } catch (UnsupportedFileSystemException e) {
            return Optional.empty();
        }
    }
}
