package dev.bobbin.ledger;

/**
 * Where the dispatcher stands, written last in every transaction.
 *
 * @param commandsTopicId the topic that the offset belongs to
 */
public record Checkpoint(String commandsTopicId, long nextCommandOffset, long nextSequence) {
    static final Checkpoint START = new Checkpoint("", 0, 1);
}
