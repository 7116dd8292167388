package dev.bobbin.tasks.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.Fields;
import dev.bobbin.tasks.protocol.SparkRun;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.apache.commons.io.output.TeeOutputStream;
import org.apache.hadoop.util.StringUtils;

/** Runs a Python program through Spark's own runner, and keeps its last words and the exception that ends it. */
public final class PythonDriver {
    private static final int KEPT_BYTES = 16 << 10;
    private static final long DRAIN_MS = 2_000;

    private final Ending output = new Ending();
    private final FatalTraceback traceback = new FatalTraceback();

    public static boolean runs(String program) {
        return program.endsWith(".py");
    }

    /** What the runner throws is the cause of an {@link InvocationTargetException}. */
    public void run(String program, List<String> args)
            throws ReflectiveOperationException, IOException, InterruptedException {
        List<String> all = new ArrayList<>(Arrays.asList(program, traceback.prepare()));
        all.addAll(args);
        System.setOut(new PrintStream(new TeeOutputStream(System.out, output), true, "UTF-8"));
        try {
            Class.forName("org.apache.spark.deploy.PythonRunner")
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) all.toArray(new String[0]));
        } finally {
            // The runner returns without waiting for the thread that copies Python's output.
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (thread.getName().equals("redirect output")) {
                    thread.join(DRAIN_MS);
                }
            }
        }
    }

    /** Python's, if that is why the runner has thrown. */
    public static OptionalInt exitCodeIn(Throwable thrown) {
        try {
            return thrown.getClass().getName().equals("org.apache.spark.SparkUserAppException")
                    ? OptionalInt.of(
                            (Integer) thrown.getClass().getMethod("exitCode").invoke(thrown))
                    : OptionalInt.empty();
        } catch (ReflectiveOperationException e) {
            return OptionalInt.of(1);
        }
    }

    /** Adds why the driver has failed. */
    public Fields addFailure(Throwable thrown, Fields report) {
        return exitCodeIn(thrown).isPresent()
                ? report.put(SparkRun.PYTHON_OUTPUT, new String(output.toByteArray(), UTF_8))
                        .put(SparkRun.PYTHON_TRACEBACK, traceback.read())
                : report.put(DriverReport.EXCEPTION, StringUtils.stringifyException(thrown));
    }

    private static final class Ending extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int from, int length) {
            super.write(bytes, from, length);
            if (count > 2 * KEPT_BYTES) {
                System.arraycopy(buf, count - KEPT_BYTES, buf, 0, KEPT_BYTES);
                count = KEPT_BYTES;
            }
        }
    }
}
