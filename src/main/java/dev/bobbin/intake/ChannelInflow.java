package dev.bobbin.intake;

import io.smallrye.reactive.messaging.kafka.api.IncomingKafkaRecordBatchMetadata;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * Takes a channel's batches one at a time. Its consumer pauses, and keeps its partitions, while none is asked for. A
 * batch is never failed, only left unacknowledged: whoever reads the partition next gets it again.
 */
final class ChannelInflow implements Forwarder.Inflow, Flow.Subscriber<Message<?>> {
    private final BlockingQueue<Supplier<Forwarder.Batch>> received = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();

    @Override
    public Optional<Forwarder.Batch> next(Duration wait) throws InterruptedException {
        Optional<Forwarder.Batch> batch = Optional.ofNullable(received.poll(wait.toNanos(), TimeUnit.NANOSECONDS))
                .map(Supplier::get);
        batch.ifPresent(taken -> subscription.join().request(1));
        return batch;
    }

    @Override
    public void onSubscribe(Flow.Subscription opened) {
        subscription.complete(opened);
        opened.request(1);
    }

    @Override
    @SuppressWarnings("unchecked") // The channel's deserializers give bytes.
    public void onNext(Message<?> batch) {
        ConsumerRecords<byte[], byte[]> records = batch.getMetadata(IncomingKafkaRecordBatchMetadata.class)
                .orElseThrow()
                .getRecords();
        received.add(() -> new Forwarder.Batch(records, () -> {
            var unused = batch.ack();
        }));
    }

    @Override
    public void onError(Throwable failure) {
        received.add(() -> {
            throw new IllegalStateException("The channel has ended", failure);
        });
    }

    @Override
    public void onComplete() {
        onError(new IllegalStateException("It has no more batches"));
    }
}
