package dev.bobbin.kafka;

import com.google.common.reflect.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.ClientRequest;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory that a consumer spends on compressed records. Kafka's consumer counts its fetch limits in compressed
 * bytes and allocates each record whole, before any deserializer or interceptor sees it. It has no setting or hook for
 * this, so this class stands between the consumer and its network client.
 */
public final class BoundedDecompression implements InvocationHandler {
    private final KafkaClient network;
    private final RecordCaps caps;

    /** The consumer uses its network client under a lock, which guards these too. */
    private final Map<String, BrokerFetches> byBroker = new HashMap<>();

    private BoundedDecompression(KafkaClient network, RecordCaps caps) {
        this.network = network;
        this.caps = caps;
    }

    /**
     * Call it before the consumer's first poll.
     *
     * @throws IllegalStateException unless this is Kafka's classic consumer, with the fields that it has in 4.1
     */
    public static void install(Consumer<?, ?> consumer, RecordCaps caps) {
        try {
            Object classic = field(consumer, "delegate").get(consumer);
            Object owner = field(classic, "client").get(classic);
            Field network = field(owner, "client");
            network.set(
                    owner,
                    Reflection.newProxy(
                            KafkaClient.class, new BoundedDecompression((KafkaClient) network.get(owner), caps)));
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new IllegalStateException(
                    "Bobbin cannot bound what this Kafka consumer decompresses. It needs the classic consumer of the"
                            + " kafka-clients version that it was built with.",
                    e);
        }
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (arguments != null
                && arguments[0] instanceof ClientRequest request
                && request.requestBuilder() instanceof FetchRequest.Builder fetch) {
            arguments[0] = watched(request, fetch);
        }
        try {
            return method.invoke(network, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    /** The same request, whose response is bounded before any thread of the consumer can see it. */
    private ClientRequest watched(ClientRequest request, FetchRequest.Builder fetch) {
        BrokerFetches fetches = byBroker.computeIfAbsent(request.destination(), broker -> new BrokerFetches(caps));
        fetches.sent(fetch);
        return new ClientRequest(
                request.destination(),
                fetch,
                request.correlationId(),
                request.makeHeader(fetch.latestAllowedVersion()).clientId(),
                request.createdTimeMs(),
                request.expectResponse(),
                request.requestTimeoutMs(),
                response -> {
                    if (response.responseBody() instanceof FetchResponse fetched) {
                        fetches.received(fetched);
                    }
                    request.callback().onComplete(response);
                });
    }
}
