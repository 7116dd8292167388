package dev.bobbin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** What another thread reports, in order. */
public final class Inbox<T> implements Consumer<T> {
    private final BlockingQueue<T> items = new LinkedBlockingQueue<>();

    @Override
    public void accept(T item) {
        items.add(item);
    }

    public T next() throws InterruptedException {
        T item = items.poll(30, TimeUnit.SECONDS);
        assertThat(item).as("the next report").isNotNull();
        return item;
    }

    public <K extends T> K next(Class<K> kind) throws InterruptedException {
        T item = next();
        assertThat(item).isInstanceOf(kind);
        return kind.cast(item);
    }

    public List<T> unread() {
        return List.copyOf(items);
    }
}
