package dev.bobbin.model.request;

/**
 * A share of something scarce, such as a server's connections, that a job holds while it runs. A job stays PENDING
 * until the amounts of all running claims on its resource, and its own, fit the capacity.
 */
public record Claim(String resource, int amount, int capacity) {
    public Claim {
        if (amount < 1 || amount > capacity) {
            throw new IllegalArgumentException("A claim of " + amount + " can never fit " + capacity);
        }
    }
}
