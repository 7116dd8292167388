package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.attempt.TaskFailure;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Survey;
import dev.bobbin.tasks.ingest.remote.Connections;
import dev.bobbin.tasks.ingest.remote.Patience;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.protocol.IngestOrder;
import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.s3.NodeS3;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/** Copies one share. A file that fails is a result, not a failure of the task, so that the other files still land. */
public final class IngestMapper extends Mapper<NullWritable, FloatWritable, NullWritable, NullWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
        try {
            NodeS3.adapt(context.getConfiguration());
            copyShare(context);
        } catch (IOException | RuntimeException | Error e) {
            TaskFailure.record(context, explained(e));
            throw e;
        }
    }

    private static Throwable explained(Throwable fault) {
        return OutputFaults.isPermanent(fault)
                ? new TaskException("FORBIDDEN", OutputFaults.describe(fault), fault)
                : fault;
    }

    private static void copyShare(Context context) throws IOException, InterruptedException {
        TaskAttemptID attempt = context.getTaskAttemptID();
        int task = attempt.getTaskID().getId();
        AttemptFolder folder = AttemptFolder.of(context.getConfiguration());
        Handover handover = new Handover(folder);
        IngestOrder order = handover.order();
        Share share = handover.share(task);
        Mirror mirror = Mirror.at(new Path(order.output), context.getConfiguration());
        if (attempt.getId() > 0) {
            // The task was preempted or its master restarted: some of its files have landed.
            new Survey(mirror, order).judge(share.files);
        }
        ServerAccess access = ServerAccess.from(context.getCredentials());
        Patience patience = Patience.forTask(access, () -> workDone(folder));
        CopyProgress.Writer progress = new CopyProgress.Writer(folder, task);
        Drafts staging = new Drafts(mirror, order, share, attempt.toString());
        try (Connections connections = new Connections(Connectors.to(access), share.connections, patience)) {
            Transfer transfer =
                    new Transfer(order, share, connections, staging, access.isOn(ServerAccess.Setting.CHECKSUMS));
            handover.writeResults(task, transfer.run((files, bytes, fraction) -> {
                progress.show(files, bytes);
                context.getCurrentValue().set(fraction);
                // Hadoop reads the gauge only here.
                context.nextKeyValue();
            }));
        } catch (IOException | InterruptedException | RuntimeException e) {
            staging.abandon(e);
            throw e;
        } finally {
            staging.close();
        }
    }

    private static long workDone(AttemptFolder folder) {
        try {
            CopyProgress all = CopyProgress.read(folder);
            return all.files + all.bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
