package dev.bobbin.access;

import dev.bobbin.admission.EditorTopics;
import dev.bobbin.kafka.TopicSettings;
import jakarta.inject.Singleton;

/** Whoever can write to a request topic is a submitter. With authentication on, only listed topics make an editor. */
@Singleton
final class TopicRoles implements EditorTopics {
    private final TopicSettings topics;
    private final boolean hasAuthentication;

    TopicRoles(TopicSettings topics, Authentication authentication) {
        this.topics = topics;
        this.hasAuthentication = authentication.isOn();
    }

    @Override
    public boolean includes(String topic) {
        return topics.isEditor(topic, hasAuthentication);
    }
}
