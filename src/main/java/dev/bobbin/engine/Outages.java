package dev.bobbin.engine;

import com.google.common.base.Throwables;
import java.util.regex.Pattern;
import org.apache.hadoop.ipc.RemoteException;

/** Tells a server that is away for now from one that has said no. */
public final class Outages {
    // By name, because Hadoop's RPC wraps a server's exception in one that only carries its class name.
    private static final Pattern TYPES = Pattern.compile(
            "(Connect|ConnectTimeout|Socket|SocketTimeout|UnknownHost|NoRouteToHost|EOF|ClosedChannel|ClosedByInterrupt"
                    + "|InterruptedIO|UnresolvedAddress|Standby|Retriable|SafeMode|BlockMissing|NotReplicatedYet|NoHttpResponse"
                    + "|KerberosAuth|AWSServiceThrottled|AWSStatus500|AWSNoResponse)Exception$");
    private static final Pattern MESSAGES = Pattern.compile(
            "Connection (refused|reset)|Broken pipe|Unable to execute HTTP request|Status Code: 50[0234]"
                    + "|is in safe mode|could only be (written|replicated) to|All datanodes .* are bad|Unable to close file"
                    // A ticket that cannot be renewed while the KDC is away.
                    + "|Failed to find any Kerberos tgt|Client cannot authenticate via|Ticket expired");

    private Outages() {}

    public static boolean explain(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().anyMatch(Outages::isSign);
    }

    private static boolean isSign(Throwable cause) {
        String type = cause instanceof RemoteException remote
                ? remote.getClassName()
                : cause.getClass().getName();
        return TYPES.matcher(String.valueOf(type)).find()
                || MESSAGES.matcher(String.valueOf(cause.getMessage())).find();
    }
}
