package dev.bobbin.rest;

import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import org.apache.kafka.common.KafkaException;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** A finished job is read back from the ledger, so showing one can meet an outage of Kafka. */
@Singleton
public final class KafkaOutages {
    @ServerExceptionMapper
    public Response unavailable(KafkaException outage) {
        return Problems.unavailable("Kafka cannot be reached, so finished jobs cannot be read. Try again shortly.");
    }
}
