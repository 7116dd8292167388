package dev.bobbin.jobtype;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.files.Scratch;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Lineage;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tenant.Tenant;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;

/**
 * What a job type may know of the attempt that it is working on.
 *
 * @param folder private to this attempt, and deleted after it
 * @param notes from this attempt's {@link Plan.Run}; empty while planning
 * @param jobs the remembered jobs
 * @param engine where the attempt runs, which is never {@code auto}
 */
public record AttemptContext(
        JobState job,
        Tenant tenant,
        Cluster cluster,
        AttemptFolder folder,
        Map<String, String> notes,
        Lineage jobs,
        EngineKind engine) {

    /** For a job whose engine is settled. */
    public AttemptContext(
            JobState job,
            Tenant tenant,
            Cluster cluster,
            AttemptFolder folder,
            Map<String, String> notes,
            Lineage jobs) {
        this(job, tenant, cluster, folder, notes, jobs, job.engine());
    }

    /** For the service's own calls to the cluster. Shared, so never to be changed. */
    public Configuration conf() {
        return cluster.conf();
    }

    public Capabilities capabilities() {
        return Capabilities.of(engine);
    }

    /** A job to fill in for {@link Work.MapReduce}, with the cluster's settings and the request's conf and queue. */
    public Job newJob() throws IOException {
        JobRequest request = job.request();
        Configuration conf = capabilities().hasContainers()
                ? cluster.confForContainers(request.conf(), request.queue())
                : cluster.confInService(request.conf());
        folder.announceIn(conf);
        return Job.getInstance(conf, "bobbin " + request.type() + " " + job.id());
    }

    /** Tells this service's ledger from any other. Each keeps its attempts' folders under its own name. */
    public String installation() {
        return folder.path().getParent().getName();
    }

    /**
     * Names a hidden folder in {@code parent}, unique to this attempt, and has it deleted after the attempt however
     * that ends. It does not create the folder.
     */
    public Path reserveScratch(Path parent) throws IOException {
        return Scratch.reserve(folder, parent);
    }

    /** A dependency of this job, and the earlier tries at its work. */
    public List<JobState> runsOf(JobId dependency) {
        return jobs.outline(job.resolve(dependency.within(tenant.name()))).stream()
                .flatMap(last -> jobs.triesOf(last).stream().filter(run -> run.sequence() <= last.sequence()))
                .flatMap(run -> jobs.find(run.id()).stream())
                .toList();
    }
}
