package dev.bobbin.model.state;

import dev.bobbin.model.request.Action;

/**
 * The jobs that one request started. Each member records it.
 *
 * @param key the same for all members, and for no other job
 */
public record Group(String key, Action.Rerun startedBy) {}
