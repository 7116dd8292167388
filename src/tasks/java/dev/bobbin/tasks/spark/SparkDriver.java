package dev.bobbin.tasks.spark;

import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.launcher.MainMethod;
import dev.bobbin.tasks.launcher.OutputTail;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.DriverSpec;
import dev.bobbin.tasks.protocol.Fields;
import dev.bobbin.tasks.protocol.SparkRun;
import dev.bobbin.tasks.protocol.TaskException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * The class that Spark's master takes for the user's. It starts the real one at most once, whatever YARN does, and leaves
 * its output and how it ended in the attempt's folder, which outlasts YARN's memory.
 */
public final class SparkDriver {
    /** Before Spark's own hooks, at 40, which tell YARN that the application has ended. */
    private static final int HOOK_PRIORITY = 90;

    private static final int TERMINATED = 128 + 15;
    private static final long SAVE_MS = 1_000;

    private final SparkRun run;
    private final AttemptFolder attempt;
    private final PythonDriver python = new PythonDriver();
    private final Thread code = new Thread(this::runCode, "Driver");
    private volatile @Nullable Throwable thrown;

    private SparkDriver(SparkRun run) throws IOException {
        this.run = run;
        Configuration conf = new YarnConfiguration();
        // The user's code may close the shared one.
        conf.setBoolean("fs." + URI.create(run.folder()).getScheme() + ".impl.disable.cache", true);
        this.attempt = AttemptFolder.at(run.folder(), conf);
    }

    public static void main(String[] unused) throws Throwable {
        byte[] spec = Files.readAllBytes(Paths.get(SparkRun.CONF_FOLDER, SparkRun.FILE));
        new SparkDriver(new SparkRun(Fields.parse(spec))).run();
    }

    private void run() throws Throwable {
        if (!attempt.createOnce(DriverSpec.MARKER, new byte[0])) {
            throw new IOException("The driver of this attempt has been started before, or called off.");
        }
        saveOutput();
        code.start();
        try {
            code.join();
        } catch (InterruptedException sparkHasGivenUp) {
            // Code that swallows this and returns has not succeeded, so there is no report.
            code.interrupt();
            code.join();
            throw sparkHasGivenUp;
        }
        Throwable failure = thrown;
        int exitCode = failure == null ? 0 : PythonDriver.exitCodeIn(failure).orElse(1);
        if (exitCode != TERMINATED && !ShutdownHookManager.get().isShutdownInProgress()) {
            report(reportOf(failure).put(DriverReport.EXIT_CODE, exitCode));
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void runCode() {
        try {
            if (PythonDriver.runs(run.program())) {
                python.run(run.program(), run.args());
            } else {
                String inManifest = MainMethod.classInManifest(new File(SparkRun.MAIN_JAR), run.program());
                URLClassLoader loader = (URLClassLoader) Thread.currentThread().getContextClassLoader();
                MainMethod.find(loader, run.mainClass().isEmpty() ? inManifest : run.mainClass(), run.program())
                        .invoke(null, (Object) run.args().toArray(new String[0]));
            }
        } catch (InvocationTargetException e) {
            thrown = e.getCause();
        } catch (Throwable e) {
            thrown = e;
        }
    }

    private Fields reportOf(@Nullable Throwable failure) {
        if (failure instanceof TaskException) {
            return new Fields().put(DriverReport.UNSTARTABLE, String.valueOf(failure.getMessage()));
        }
        return failure == null ? new Fields() : python.addFailure(failure, new Fields());
    }

    private void saveOutput() throws IOException {
        File copy = new File(System.getProperty("spark.yarn.app.container.log.dir"), DriverReport.OUTPUT_IN_A_MASTER);
        OutputTail tail =
                new OutputTail(SparkMaster.PRINTED.read(), new PrintStream(new FileOutputStream(copy)), attempt);
        ScheduledExecutorService saver = Executors.newSingleThreadScheduledExecutor(task -> {
            Thread thread = new Thread(task, "driver-output-saver");
            thread.setDaemon(true);
            return thread;
        });
        Future<?> unused = saver.scheduleWithFixedDelay(tail::save, 0, SAVE_MS, TimeUnit.MILLISECONDS);
        Runnable atExit = () -> {
            reportOwnExit();
            SparkMaster.PRINTED.end();
            try {
                tail.awaitEnd();
                saver.submit(tail::save).get();
            } catch (InterruptedException | ExecutionException e) {
                System.err.println("The end of the driver's output could not be saved: " + e);
            }
        };
        ShutdownHookManager.get().addShutdownHook(atExit, HOOK_PRIORITY);
    }

    /** Tells code that exits by itself from a container that is killed. */
    private void reportOwnExit() {
        StackTraceElement[] stack = code.getStackTrace();
        for (int i = 0; i < stack.length - 1; i++) {
            if (stack[i].toString().contains("java.lang.System.exit(")) {
                report(new Fields().put(DriverReport.EXCEPTION, stack[i + 1] + " called System.exit."));
            }
        }
    }

    /** Without one, YARN's final status still tells the outcome. */
    private void report(Fields report) {
        try {
            attempt.write(DriverReport.FILE, report.toBytes());
        } catch (IOException e) {
            System.err.println("How the driver ended could not be saved: " + e);
        }
    }
}
