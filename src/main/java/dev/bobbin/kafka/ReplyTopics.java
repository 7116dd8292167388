package dev.bobbin.kafka;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.tenant.TenantSettings;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/** The topics to which each tenant may have its answers sent. */
@Singleton
public final class ReplyTopics {
    /** Kafka's rule for a name, less the brokers' own topics. */
    private static final Pattern NAME = Pattern.compile("(?!__|\\.\\.?$)[\\w.-]{1,249}");

    private final Topics topics;
    private final Map<String, List<String>> patterns = new HashMap<>();

    public ReplyTopics(Topics topics, TopicSettings settings, TenantSettings tenants) {
        this.topics = topics;
        patterns.put(JobId.DEFAULT_TENANT, settings.replyAllowed().orElse(List.of()));
        tenants.tenants()
                .forEach((name, team) -> patterns.put(name, team.replyTopics().orElse(List.of())));
    }

    /** Empty if the tenant may use the topic. No pattern opens one of Bobbin's own, where a reply could pass for a record. */
    public Optional<JobError> refusalOf(String tenant, String topic) {
        List<String> allowed = patterns.getOrDefault(tenant, List.of());
        boolean matches = NAME.matcher(topic).matches()
                && allowed.stream().anyMatch(pattern -> FilenameUtils.wildcardMatch(topic, pattern.strip()));
        if (matches && !topics.isOwn(topic)) {
            return Optional.empty();
        }
        String setting = tenant.equals(JobId.DEFAULT_TENANT)
                ? "bobbin.topics.reply-allowed"
                : TenantSettings.setting(tenant, "reply-topics");
        return Optional.of(new JobError(
                ErrorCode.FORBIDDEN,
                "The header kafka_replyTopic names " + Texts.quote(topic)
                        + (matches
                                ? ", which is one of Bobbin's own topics. Use a topic of your application's."
                                : ", which does not match " + setting + " " + allowed
                                        + ". Ask the operator to add it, or leave the header out.")));
    }
}
