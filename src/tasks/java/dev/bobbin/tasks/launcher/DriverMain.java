package dev.bobbin.tasks.launcher;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.DriverSpec;
import dev.bobbin.tasks.protocol.TaskException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.util.StringUtils;

/** Calls a user's {@code main} as {@code yarn jar} would. The arguments come from a file, so no shell or locale sees them. */
public final class DriverMain {
    static final String USER = "HADOOP_USER_NAME";
    private static final Pattern NESTED_CLASS_PATH = Pattern.compile("(classes|lib)/.*");

    private final DriverFolder folder = DriverFolder.current();

    private DriverMain() {}

    public static void main(String[] unused) throws Throwable {
        endWithTheLauncher();
        new DriverMain().run();
    }

    private void run() throws Throwable {
        try {
            if (Files.exists(folder.tokens())) {
                DriverTokens.adopt(System.getenv(USER));
            }
            DriverSpec spec = folder.spec();
            List<String> args = new ArrayList<>(spec.args());
            findMain(spec, args).invoke(null, (Object) args.toArray(new String[0]));
        } catch (TaskException e) {
            folder.addToReport(report -> report.put(DriverReport.UNSTARTABLE, String.valueOf(e.getMessage())));
            System.exit(1);
        } catch (Throwable e) {
            Throwable thrown = e instanceof InvocationTargetException ? requireNonNull(e.getCause()) : e;
            folder.addToReport(report -> report.put(DriverReport.EXCEPTION, StringUtils.stringifyException(thrown)));
            throw thrown;
        }
    }

    private Method findMain(DriverSpec spec, List<String> args) throws IOException, ClassNotFoundException {
        File jar = folder.fileOf(spec.artifacts().get(0)).toFile();
        String inManifest = manifestMainClass(jar);
        URLClassLoader loader = classLoader(jar, spec);
        Thread.currentThread().setContextClassLoader(loader);
        String name = spec.mainClass().isEmpty() ? inManifest : spec.mainClass();
        if (!inManifest.isEmpty() && !has(loader, name)) {
            // As in `yarn jar examples.jar wordcount`: the word is the first argument of the manifest's class.
            args.add(0, name);
            name = inManifest;
        }
        if (name.isEmpty()) {
            throw unstartable("The manifest of " + jar.getName() + " has no Main-Class. Name the class in mainClass.");
        }
        if (!has(loader, name)) {
            throw unstartable("The class '" + name + "' is not in " + jar.getName()
                    + " or its libJars. Give mainClass with its package, as in com.acme.Etl.");
        }
        try {
            Method main = Class.forName(name.replace('/', '.'), true, loader).getMethod("main", String[].class);
            if (Modifier.isStatic(main.getModifiers())) {
                main.setAccessible(true);
                return main;
            }
        } catch (NoSuchMethodException e) {
            // Refused below.
        }
        throw unstartable("The class '" + name
                + "' has no public static void main(String[]). Name the driver's class in mainClass.");
    }

    /** Not among the cluster's own classes, or any allowed jar would let a request run any of Hadoop's tools. */
    private static boolean has(URLClassLoader loader, String className) {
        return loader.findResource(className.replace('.', '/') + ".class") != null;
    }

    private static String manifestMainClass(File jar) throws IOException {
        try (JarFile opened = new JarFile(jar)) {
            Manifest manifest = opened.getManifest();
            String name = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
            return name == null ? "" : name.trim();
        } catch (ZipException e) {
            throw unstartable(
                    jar.getName() + " is not a jar (" + e.getMessage() + "). Check that it was uploaded whole.");
        }
    }

    private URLClassLoader classLoader(File jar, DriverSpec spec) throws IOException {
        Path unpacked = folder.temp().resolve("unpacked");
        RunJar.unJar(jar, unpacked.toFile(), NESTED_CLASS_PATH);
        List<Path> entries =
                new ArrayList<>(Arrays.asList(jar.toPath(), Files.createDirectories(unpacked.resolve("classes"))));
        try (Stream<Path> nested = Files.list(Files.createDirectories(unpacked.resolve("lib")))) {
            nested.sorted().forEach(entries::add);
        }
        spec.artifacts().stream()
                .filter(artifact -> artifact.kind() == Artifact.Kind.LIBRARY)
                .map(folder::fileOf)
                .forEach(entries::add);

        List<URL> urls = new ArrayList<>();
        for (Path entry : entries) {
            urls.add(entry.toUri().toURL());
        }
        URL[] own = urls.toArray(new URL[0]);
        return spec.prefersOwnClasses() ? new OwnClassesFirst(own) : new URLClassLoader(own);
    }

    private static TaskException unstartable(String message) {
        return new TaskException("INVALID_REQUEST", message);
    }

    /** The launcher holds standard input open, so its end means that nobody is watching this driver any more. */
    private static void endWithTheLauncher() {
        InputStream launcher = System.in;
        System.setIn(new ByteArrayInputStream(new byte[0]));
        Thread watch = new Thread(
                () -> {
                    try {
                        int unused = launcher.read();
                    } catch (IOException e) {
                        // Gone as well.
                    }
                    Runtime.getRuntime().halt(1);
                },
                "launcher-watch");
        watch.setDaemon(true);
        watch.start();
    }
}
