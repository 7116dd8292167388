package dev.bobbin.model.request;

import dev.bobbin.model.JobId;

/**
 * The spec of a pipeline. Its steps' requests are stored in the steps' own jobs.
 *
 * @param firstId the id under which it was admitted, by which its steps name one another even in a rerun
 */
public record PipelineSpec(JobId firstId) {}
