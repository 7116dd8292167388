package dev.bobbin.model.result;

import dev.bobbin.model.JsonText;
import java.time.Instant;

/** The answer to a dry run of a template: the request that it would send. */
public record RunPreview(String template, Instant nominalTime, JsonText request) {}
