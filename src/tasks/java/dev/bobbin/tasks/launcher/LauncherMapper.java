package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.attempt.TaskFailure;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.DriverSpec;
import dev.bobbin.tasks.protocol.Fields;
import dev.bobbin.tasks.s3.NodeS3;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.Mapper;

/** Runs a user's driver in a child JVM, at most once, and reports how it exited. A failed driver does not fail it. */
public final class LauncherMapper extends Mapper<NullWritable, FloatWritable, NullWritable, NullWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
        try {
            launch(context);
        } catch (IOException | RuntimeException | Error e) {
            TaskFailure.record(context, e);
            throw e;
        }
    }

    private static void launch(Context context) throws IOException, InterruptedException {
        AttemptFolder attempt = AttemptFolder.of(context.getConfiguration());
        DriverSpec spec = new DriverSpec(Fields.parse(attempt.read(DriverSpec.FILE)));
        String parent = spec.isLocal() ? context.getConfiguration().getTrimmedStrings(MRConfig.LOCAL_DIR)[0] : "";
        DriverFolder folder =
                new DriverFolder(Paths.get(parent).toAbsolutePath().resolve("driver"));
        folder.prepare(spec, forThisNode(attempt.read(DriverSpec.SITE_FILE)));
        if (!attempt.createOnce(DriverSpec.MARKER, new byte[0])) {
            throw new IOException("The driver of this attempt has been started before, or called off.");
        }
        int exitCode = new DriverProcess(folder, spec, attempt).run(context);
        Fields report = folder.report().put(DriverReport.EXIT_CODE, exitCode);
        attempt.write(DriverReport.FILE, report.toBytes());
    }

    private static byte[] forThisNode(byte[] site) throws IOException {
        Configuration conf = new Configuration(false);
        conf.addResource(new ByteArrayInputStream(site));
        NodeS3.adapt(conf);
        ByteArrayOutputStream adapted = new ByteArrayOutputStream();
        conf.writeXml(adapted);
        return adapted.toByteArray();
    }
}
