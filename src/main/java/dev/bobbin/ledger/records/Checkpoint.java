package dev.bobbin.ledger.records;

/**
 * Where the dispatcher stands, written last in every transaction.
 *
 * @param commandsTopicId the topic that the offset belongs to
 */
public record Checkpoint(String commandsTopicId, long nextCommandOffset, long nextSequence) {
    public static final Checkpoint START = new Checkpoint("", 0, 1);
}
