package dev.bobbin.model.state;

import dev.bobbin.model.request.Command;
import java.time.Instant;

/** A cancel that arrived before its job. */
public record EarlyCancel(Command command, Instant time) {}
