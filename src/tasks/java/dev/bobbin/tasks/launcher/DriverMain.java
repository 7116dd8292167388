package dev.bobbin.tasks.launcher;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.DriverSpec;
import dev.bobbin.tasks.protocol.LocalSpark;
import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.spark.PythonDriver;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.util.StringUtils;

/** Calls a user's {@code main} as {@code yarn jar} would. The arguments come from a file, so no shell or locale sees them. */
public final class DriverMain {
    static final String USER = "HADOOP_USER_NAME";
    private static final Pattern NESTED_CLASS_PATH = Pattern.compile("(classes|lib)/.*");

    private final DriverFolder folder = DriverFolder.current();

    private DriverMain() {}

    public static void main(String[] unused) throws Throwable {
        LauncherWatch.start();
        new DriverMain().run();
    }

    private void run() throws Throwable {
        try {
            if (Files.exists(folder.tokens())) {
                DriverTokens.adopt(System.getenv(USER));
            }
            DriverSpec spec = folder.spec();
            if (!spec.isLocal()) {
                ClassList.DRIVER.preloadInBackground();
            }
            List<String> args = new ArrayList<>(spec.args());
            spec.spark().ifPresent(spark -> announce(spark, spec));
            String program = spec.artifacts().get(0).name();
            if (PythonDriver.runs(program)) {
                useClasses(Collections.emptyList(), spec);
                runPython(program, args);
            } else {
                findMain(spec, args).invoke(null, (Object) args.toArray(new String[0]));
            }
        } catch (TaskException e) {
            folder.addToReport(report -> report.put(DriverReport.UNSTARTABLE, String.valueOf(e.getMessage())));
            System.exit(1);
        } catch (Throwable e) {
            Throwable thrown = e instanceof InvocationTargetException ? requireNonNull(e.getCause()) : e;
            folder.addToReport(report -> report.put(DriverReport.EXCEPTION, StringUtils.stringifyException(thrown)));
            throw thrown;
        }
    }

    /** Spark reads its settings from the system's properties. */
    private void announce(LocalSpark spark, DriverSpec spec) {
        spark.properties().forEach(System::setProperty);
        System.setProperty(
                "spark.files",
                spec.artifacts().stream()
                        .filter(artifact -> artifact.kind() == Artifact.Kind.FILE)
                        .map(artifact ->
                                folder.fileOf(artifact).toUri().toString().replace(",", "%2C"))
                        .collect(Collectors.joining(",")));
    }

    private void runPython(String program, List<String> args)
            throws ReflectiveOperationException, IOException, InterruptedException {
        PythonDriver python = new PythonDriver();
        try {
            python.run(program, args);
            System.exit(0);
        } catch (InvocationTargetException e) {
            Throwable thrown = requireNonNull(e.getCause());
            folder.addToReport(report -> python.addFailure(thrown, report));
            System.exit(PythonDriver.exitCodeIn(thrown).orElse(1));
        }
    }

    private Method findMain(DriverSpec spec, List<String> args) throws IOException, ClassNotFoundException {
        File jar = folder.fileOf(spec.artifacts().get(0)).toFile();
        String inManifest = MainMethod.classInManifest(jar, jar.getName());
        Path unpacked = folder.temp().resolve("unpacked");
        RunJar.unJar(jar, unpacked.toFile(), NESTED_CLASS_PATH);
        List<Path> entries =
                new ArrayList<>(Arrays.asList(jar.toPath(), Files.createDirectories(unpacked.resolve("classes"))));
        try (Stream<Path> nested = Files.list(Files.createDirectories(unpacked.resolve("lib")))) {
            nested.sorted().forEach(entries::add);
        }
        URLClassLoader loader = useClasses(entries, spec);
        String name = spec.mainClass().isEmpty() ? inManifest : spec.mainClass();
        if (!inManifest.isEmpty()
                && !MainMethod.has(loader, name)
                && !spec.spark().isPresent()) {
            // As in `yarn jar examples.jar wordcount`: the word is the first argument of the manifest's class.
            args.add(0, name);
            name = inManifest;
        }
        return MainMethod.find(loader, name, jar.getName());
    }

    /** Makes these, and the request's libraries, the classes of this thread and of those that it starts. */
    private URLClassLoader useClasses(List<Path> first, DriverSpec spec) throws IOException {
        List<Path> entries = new ArrayList<>(first);
        spec.artifacts().stream()
                .filter(artifact -> artifact.kind() == Artifact.Kind.LIBRARY)
                .map(folder::fileOf)
                .forEach(entries::add);

        List<URL> urls = new ArrayList<>();
        for (Path entry : entries) {
            urls.add(entry.toUri().toURL());
        }
        URL[] own = urls.toArray(new URL[0]);
        URLClassLoader loader = spec.prefersOwnClasses() ? new OwnClassesFirst(own) : new URLClassLoader(own);
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }
}
