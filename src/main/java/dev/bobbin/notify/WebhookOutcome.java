package dev.bobbin.notify;

/** What became of one try at posting a result. */
public enum WebhookOutcome {
    DELIVERED,
    FAILED,
    GIVEN_UP
}
