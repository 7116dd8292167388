package dev.bobbin.model.state;

import org.jspecify.annotations.Nullable;

/** How an attempt's run ended. It succeeded when there is no failure. */
public record Conclusion(Outcome outcome, @Nullable Failure failure) {
    public static Conclusion succeeded(Outcome outcome) {
        return new Conclusion(outcome, null);
    }

    public static Conclusion failed(Failure failure) {
        return new Conclusion(Outcome.NONE, failure);
    }
}
