package dev.bobbin.access;

import dev.bobbin.admission.EditorTopics;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.Set;

/** Writing to a request topic makes a submitter. Once callers have roles, only the operator's word makes it an editor. */
@Singleton
final class TopicRoles implements EditorTopics {
    private final Optional<Set<String>> named;
    private final boolean hasRoles;

    TopicRoles(AuthSettings settings, Authentication authentication) {
        this.named = settings.editorTopics();
        this.hasRoles = authentication.isOn();
    }

    @Override
    public boolean includes(String topic) {
        return named.map(topics -> topics.contains(topic)).orElse(!hasRoles);
    }
}
