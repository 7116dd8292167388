package dev.bobbin.dispatch;

import dev.bobbin.model.state.Decisions;

/** Told of each batch of decisions that this replica has committed. Over all replicas, no batch is told twice. */
public interface CommitListener {
    void committed(Decisions decisions);
}
