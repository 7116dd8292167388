package dev.bobbin.jobtype;

import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.model.state.Conclusion;
import java.util.Map;
import java.util.Set;

/** What a job type made of a request. */
public sealed interface Plan {
    /**
     * Run the Hadoop job.
     *
     * @param notes a few short strings, kept in the ledger and handed back in {@link AttemptContext#notes()}
     * @param libraries what the tasks need on the cluster besides the task jar
     * @param shortLived whether the tasks are so brief that JVM start-up matters more than peak speed
     */
    record Run(Map<String, String> notes, Set<TaskLibrary> libraries, boolean shortLived) implements Plan {}

    /** There is nothing for Hadoop to do; concluding and publishing follow as after a run that succeeded. */
    record Idle(Map<String, String> notes) implements Plan {}

    /** There is nothing for Hadoop to do, and nothing to publish. */
    record Done(Conclusion conclusion) implements Plan {}
}
