package dev.bobbin.ledger;

import dev.bobbin.model.state.JobSummary;

/** A bean that hears of every job in the ledger, and then of each change. It must be quick: the view waits for it. */
public interface JobFollower {
    void recorded(JobSummary job);
}
