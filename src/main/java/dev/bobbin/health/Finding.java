package dev.bobbin.health;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.bobbin.model.Texts;

/** The result of one start-up check: what was found, or else the problem with its remedy. */
public record Finding(String subject, Kind kind, String detail) {
    /** An outage is a problem that may pass by itself. */
    public enum Kind {
        OK,
        WARNING,
        OUTAGE,
        PROBLEM
    }

    static Finding ok(String subject, String detail) {
        return new Finding(subject, Kind.OK, detail);
    }

    static Finding warning(String subject, String detail) {
        return new Finding(subject, Kind.WARNING, detail);
    }

    static Finding outage(String subject, String detail) {
        return new Finding(subject, Kind.OUTAGE, detail);
    }

    static Finding problem(String subject, String detail) {
        return new Finding(subject, Kind.PROBLEM, detail);
    }

    Finding about(String other) {
        return new Finding(other, kind, detail);
    }

    public boolean ok() {
        return kind == Kind.OK || kind == Kind.WARNING;
    }

    /** The innermost message, without Hadoop's links and stack frames. */
    static String cause(Throwable failure) {
        Throwable root = Throwables.getRootCause(failure);
        String message = requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        return Texts.cap(Texts.firstLine(message).replaceFirst("[.; ]*(For more details.*)?$", ""), 300);
    }

    @Override
    public String toString() {
        return String.format("%-4s  %-20s  %s", kind == Kind.OK ? "ok" : ok() ? "WARN" : "FAIL", subject, detail);
    }
}
