package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.ingest.ftp.FtpConnector;
import dev.bobbin.tasks.ingest.remote.Connector;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.ingest.sftp.SftpConnector;

/** Picks the client for a server's protocol. */
public final class Connectors {
    private Connectors() {}

    public static Connector to(ServerAccess access) throws RemoteException {
        return access.protocol() == ServerAccess.Protocol.SFTP ? new SftpConnector(access) : new FtpConnector(access);
    }
}
