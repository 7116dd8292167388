package dev.bobbin.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jboss.logging.Logger;

/**
 * Creates topics with as many of their preferred settings as the brokers' policy allows. A refusal names its cause only
 * in free text, so the combinations are offered in turn: a few dozen at most, for all topics at once.
 */
final class TopicCreation {
    private static final Logger LOG = Logger.getLogger(TopicCreation.class);

    /** A topic to create. Each preferred setting lists its values, the best first. */
    record Wish(
            String name,
            int partitions,
            int replicas,
            Map<String, String> required,
            Map<String, List<String>> preferred) {
        /** From the best, down to the required settings alone. */
        List<Map<String, String>> offers() {
            List<List<Map<String, String>>> choices = new ArrayList<>();
            preferred.forEach((key, values) -> choices.add(Stream.concat(
                            values.stream().map(value -> Map.of(key, value)), Stream.of(Map.<String, String>of()))
                    .toList()));
            return Lists.transform(Lists.cartesianProduct(choices), chosen -> {
                Map<String, String> config = new HashMap<>(required);
                chosen.forEach(config::putAll);
                return config;
            });
        }

        private NewTopic offer(int round) {
            return new NewTopic(name, partitions, (short) replicas).configs(offers().get(round));
        }
    }

    private TopicCreation() {}

    /** Returns what went wrong, each with its remedy. Unless {@code forReal}, it only asks the brokers. */
    static List<String> create(Admin admin, List<Wish> wishes, boolean forReal) {
        List<String> problems = new ArrayList<>();
        List<Wish> left = wishes;
        for (int round = 0; !left.isEmpty(); round++) {
            int offer = round;
            Map<String, KafkaFuture<Void>> answers = admin.createTopics(
                            left.stream().map(wish -> wish.offer(offer)).toList(),
                            new CreateTopicsOptions().validateOnly(!forReal))
                    .values();
            List<Wish> refused = new ArrayList<>();
            for (Wish wish : left) {
                try {
                    KafkaClients.get(requireNonNull(answers.get(wish.name())));
                    warnOfWhatIsLeftOut(wish, round);
                } catch (TopicExistsException e) {
                    // Another replica was first.
                } catch (KafkaException e) {
                    if (isAboutSettings(e) && round + 1 < wish.offers().size()) {
                        refused.add(wish);
                    } else {
                        problems.add(problem(wish, e));
                    }
                }
            }
            left = refused;
        }
        return problems;
    }

    private static boolean isAboutSettings(KafkaException refusal) {
        return refusal instanceof PolicyViolationException
                || refusal instanceof InvalidConfigurationException
                || refusal instanceof InvalidRequestException;
    }

    private static void warnOfWhatIsLeftOut(Wish wish, int round) {
        Set<String> leftOut = new TreeSet<>(Sets.difference(
                wish.preferred().keySet(), wish.offers().get(round).keySet()));
        if (!leftOut.isEmpty()) {
            LOG.warnf(
                    "The brokers refuse Bobbin's %s for the topic %s, so their own defaults apply.",
                    String.join(", ", leftOut), wish.name());
        }
    }

    private static String problem(Wish wish, KafkaException cause) {
        return "The topic " + wish.name() + " cannot be created: " + cause.getMessage() + " Create it by hand"
                + (wish.required().isEmpty() ? "" : " with " + new TreeMap<>(wish.required()))
                + ", or check bobbin.topics.prefix, bobbin.topics.replication-factor and the service's Kafka rights.";
    }
}
