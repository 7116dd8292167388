package dev.bobbin.jobtype.jar.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Context;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.GenericOptionsParser;

/** A user's driver, without ToolRunner. Its first argument says what it does. */
public final class Probe {
    private Probe() {}

    public static void main(String[] args) throws Exception {
        Configuration conf = new Configuration();
        switch (args[0]) {
            case "echo" ->
                System.out.println(Arrays.toString(args) + " " + System.getenv().keySet());
            case "tool" -> {
                new GenericOptionsParser(conf, Arrays.copyOfRange(args, 1, args.length));
                System.out.println("tool: " + resource("first.txt") + " " + conf.get("my.key"));
            }
            case "attachments" -> System.out.println("driver: " + attachments());
            case "throw" -> throw new IllegalStateException("the ledger of " + args[1] + " is unbalanced");
            case "origin" ->
                System.out.println("from "
                        + Class.forName(args[1])
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation());
            case "exit" -> System.exit(Integer.parseInt(args[1]));
            case "wrong-fs" -> FileSystem.get(conf).exists(new Path("s3://apps/lib/a.jar"));
            case "job" -> {
                Job job = job(conf, args[1], args[2]);
                boolean succeeded = job.waitForCompletion(true);
                System.out.println("succeeded: " + succeeded + ", lines: "
                        + job.getCounters().findCounter("Probe", "LINES").getValue() + ", maps: "
                        + job.getTaskReports(TaskType.MAP).length);
            }
            case "pause" -> {
                System.out.println("more than the ledger keeps\n".repeat(2_000));
                Files.createFile(java.nio.file.Path.of(args[2], "paused"));
                while (!Files.exists(java.nio.file.Path.of(args[2], "go-on"))) {
                    Thread.sleep(100);
                }
                Job job = job(conf, args[1], "count");
                System.out.println(job.waitForCompletion(false) + " as " + job.getUser() + " with "
                        + UserGroupInformation.getCurrentUser().getTokens().stream()
                                .map(token -> token.getKind().toString())
                                .distinct()
                                .sorted()
                                .toList());
            }
            case "chatter" -> {
                System.out.println("waiting");
                while (!Files.exists(java.nio.file.Path.of(args[1]))) {
                    Thread.sleep(100);
                }
                for (int line = 0; line < Integer.parseInt(args[2]); line++) {
                    System.out.write(("\u884c " + line + "\n").getBytes(UTF_8));
                }
                System.out.flush();
            }
            case "detach" -> job(conf, args[1], "count").submit();
            case "hang" -> {
                FileSystem.get(conf).mkdirs(new Path(args[2], UUID.randomUUID().toString()));
                job(conf, args[1], "count").submit();
                System.out.println("hanging");
                new CountDownLatch(1).await();
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static Job job(Configuration conf, String input, String task) throws IOException {
        conf.set("probe.task", task);
        // Bobbin's tags must survive this.
        conf.set(MRJobConfig.JOB_TAGS, "mine");
        if (!task.equals("master")) {
            conf.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, !task.equals("attachments"));
        }
        Job job = Job.getInstance(conf, "probe");
        job.setJarByClass(Probe.class);
        job.setMapperClass(Task.class);
        job.setNumReduceTasks(0);
        job.setOutputFormatClass(NullOutputFormat.class);
        FileInputFormat.addInputPath(job, new Path(input));
        return job;
    }

    /** Two libraries, a file and an archive. */
    private static String attachments() throws IOException {
        return String.join(
                " ",
                resource("first.txt"),
                resource("second.txt"),
                Files.readString(java.nio.file.Path.of("settings")),
                Files.readString(java.nio.file.Path.of("data.zip/inner.txt")));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Thread.currentThread().getContextClassLoader().getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    public static final class Task extends Mapper<Object, Text, NullWritable, NullWritable> {
        @Override
        protected void map(Object offset, Text line, Context context) throws IOException {
            context.getCounter("Probe", "LINES").increment(1);
            Configuration conf = context.getConfiguration();
            if (conf.get("probe.task").equals("fail")) {
                throw new ArithmeticException("bad record: " + line);
            }
            if (conf.get("probe.task").equals("master")) {
                Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().equals("heartbeat-pacer"))
                        .forEach(thread ->
                                context.getCounter("Probe", "IN_BOBBINS_MASTER").setValue(1));
            }
            if (conf.get("probe.task").equals("counters")) {
                for (int i = 0; i < 200; i++) {
                    context.getCounter("Many", "C" + i).increment(1);
                }
            }
            if (conf.get("probe.task").equals("attachments")) {
                context.getCounter("Seen", attachments()).increment(1);
                context.getCounter("Seen", "timeout " + conf.get(MRJobConfig.TASK_TIMEOUT))
                        .increment(1);
                StringBuilder everything = new StringBuilder(System.getenv().toString());
                conf.forEach(everything::append);
                context.getCredentials()
                        .getAllSecretKeys()
                        .forEach(key -> everything.append(
                                new String(context.getCredentials().getSecretKey(key), UTF_8)));
                context.getCounter("Probe", "SECRETS").increment(everything.indexOf("marker-s3") < 0 ? 0 : 1);
            }
        }
    }
}
