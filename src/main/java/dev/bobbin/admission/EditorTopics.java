package dev.bobbin.admission;

/** The request topics whose records may change templates. A Kafka record has no role, so its topic stands for one. */
public interface EditorTopics {
    boolean includes(String topic);
}
