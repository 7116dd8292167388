package dev.bobbin.decide;

import dev.bobbin.job.Command;
import java.time.Instant;

/** A cancel that arrived before its job. */
public record EarlyCancel(Command command, Instant time) {}
