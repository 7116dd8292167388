package dev.bobbin.bench;

import picocli.CommandLine;

/** The {@code ./benchmark} command. Each suite measures Bobbin beside its peer, in one run. */
@CommandLine.Command(
        name = "benchmark",
        synopsisSubcommandLabel = "SUITE",
        subcommands = {
            WordCountBenchmark.class,
            AwkwardInputsBenchmark.class,
            CountFeaturesBenchmark.class,
            S3Benchmark.class,
            ChineseBenchmark.class,
            IngestBenchmark.class,
            DispatchBenchmark.class,
            ScheduleBenchmark.class,
            JarBenchmark.class,
            SparkBenchmark.class,
            FilesBenchmark.class,
            ListBenchmark.class,
            StartBenchmark.class,
            ClassListRecorder.class
        })
public final class Benchmark {
    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT)
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark()).execute(arguments));
    }
}
