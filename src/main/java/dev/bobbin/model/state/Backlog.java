package dev.bobbin.model.state;

/**
 * What waits on one tenant's behalf.
 *
 * @param bytes the heap that its PENDING jobs take
 * @param letters the results, events and dead letters that its topics have not taken yet
 */
public record Backlog(int jobs, long bytes, int letters) {
    public static final Backlog EMPTY = new Backlog(0, 0, 0);

    public Backlog plus(int moreJobs, long moreBytes) {
        return new Backlog(jobs + moreJobs, bytes + moreBytes, letters);
    }

    public Backlog withLetters(int held) {
        return new Backlog(jobs, bytes, held);
    }
}
