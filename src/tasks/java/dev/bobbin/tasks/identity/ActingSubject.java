package dev.bobbin.tasks.identity;

import java.security.PrivilegedAction;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/**
 * Who a thread acts as. Hadoop 3.3 keeps that in Java's access control context, which Java 23 no longer lets it read,
 * and which a new thread no longer inherits. The build therefore points Hadoop's calls of {@link Subject} here.
 */
@SuppressWarnings("removal")
public final class ActingSubject {
    private static final ThreadLocal<@Nullable Subject> CURRENT = new InheritableThreadLocal<>();

    private ActingSubject() {}

    public static @Nullable Subject getSubject(java.security.AccessControlContext unused) {
        return CURRENT.get();
    }

    public static <T> T doAs(Subject subject, PrivilegedAction<T> action) {
        Subject outer = CURRENT.get();
        CURRENT.set(subject);
        try {
            // Java's Kerberos code looks for the ticket in its own place.
            return Subject.doAs(subject, action);
        } finally {
            CURRENT.set(outer);
        }
    }

    public static <T> T doAs(Subject subject, PrivilegedExceptionAction<T> action) throws PrivilegedActionException {
        Subject outer = CURRENT.get();
        CURRENT.set(subject);
        try {
            return Subject.doAs(subject, action);
        } finally {
            CURRENT.set(outer);
        }
    }
}
