package dev.bobbin.model.request;

import java.time.Duration;
import java.util.List;

/** The qualified paths and globs that must exist before a job starts. */
public record WaitFor(List<String> paths, Duration timeout) {}
