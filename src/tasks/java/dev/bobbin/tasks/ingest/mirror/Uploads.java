package dev.bobbin.tasks.ingest.mirror;

import java.io.OutputStream;
import java.lang.reflect.Method;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Gives up a write to an object store, where closing the stream would make half a file visible. */
public final class Uploads {
    private Uploads() {}

    /** Does nothing to any other stream. The method is found by name, because Hadoop has its interface only since 3.3.1. */
    @SuppressWarnings("PatternMatchingInstanceof") // Java 8.
    public static void abort(OutputStream unfinished) {
        if (!(unfinished instanceof FSDataOutputStream)) {
            return;
        }
        OutputStream upload = ((FSDataOutputStream) unfinished).getWrappedStream();
        try {
            Method abort = upload.getClass().getMethod("abort");
            abort.setAccessible(true);
            abort.invoke(upload);
        } catch (ReflectiveOperationException notAnUpload) {
            // The caller is failing for a reason of its own.
        }
    }
}
