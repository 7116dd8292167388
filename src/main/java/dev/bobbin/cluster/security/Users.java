package dev.bobbin.cluster.security;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.AuthorizationException;

/** Makes Hadoop calls as the service's user, or as one that it impersonates. */
@Singleton
public final class Users {
    /** One object for each user for good: Hadoop caches file systems by that object, and never evicts them. */
    private final Map<String, UserGroupInformation> proxies = new ConcurrentHashMap<>();

    /** With no user, as the service's own. */
    public <T> T as(Optional<String> user, FileFaults.Calls<T> calls) throws IOException {
        UserGroupInformation service = UserGroupInformation.getLoginUser();
        UserGroupInformation actor = user.filter(name -> !name.equals(service.getShortUserName()))
                .map(name ->
                        proxies.computeIfAbsent(name, unused -> UserGroupInformation.createProxyUser(name, service)))
                .orElse(service);
        try {
            return as(actor, calls);
        } catch (RemoteException e) {
            if (actor.equals(service) || !AuthorizationException.class.getName().equals(e.getClassName())) {
                throw e;
            }
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "Hadoop refused to let the service act as " + actor.getShortUserName() + " (" + e.getMessage()
                            + "). Ask the cluster's operator to set hadoop.proxyuser." + service.getShortUserName()
                            + ".users and .hosts.",
                    e);
        }
    }

    public static <T> T as(UserGroupInformation actor, FileFaults.Calls<T> calls) throws IOException {
        try {
            return actor.doAs((PrivilegedExceptionAction<T>) calls::call);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
