package dev.bobbin.health;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.bobbin.model.Texts;

/** The result of one start-up check: what was found, or else the problem with its remedy. */
public record Finding(String subject, boolean ok, String detail) {
    static Finding ok(String subject, String detail) {
        return new Finding(subject, true, detail);
    }

    static Finding problem(String subject, String detail) {
        return new Finding(subject, false, detail);
    }

    /** The innermost message, without Hadoop's links and stack frames. */
    static String cause(Throwable failure) {
        Throwable root = Throwables.getRootCause(failure);
        String message = requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        return Texts.cap(Texts.firstLine(message).replaceFirst("[.; ]*(For more details.*)?$", ""), 300);
    }

    @Override
    public String toString() {
        return String.format("%-4s  %-20s  %s", ok ? "ok" : "FAIL", subject, detail);
    }
}
