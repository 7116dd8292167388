package dev.bobbin.tasks.ingest.sftp;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.sshd.client.channel.ChannelSubsystem;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.channel.ChannelAsyncOutputStream;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.sftp.client.SftpErrorDataHandler;
import org.apache.sshd.sftp.client.SftpVersionSelector;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHLimitsExtension;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHLimitsExtensionInfo;
import org.apache.sshd.sftp.client.impl.DefaultSftpClient;
import org.apache.sshd.sftp.client.impl.SftpAckData;
import org.apache.sshd.sftp.client.impl.SftpResponse;
import org.apache.sshd.sftp.common.SftpConstants;
import org.jspecify.annotations.Nullable;

/**
 * The library's client, with sending a request and awaiting its reply as two calls, so that many requests share one
 * round trip. Requests leave together when a reply is next awaited. Every reply must be awaited or skipped, because
 * the library keeps it until then.
 */
final class SftpChannel extends DefaultSftpClient {
    /** The largest read that every server must honour. */
    static final int PORTABLE_READ = 32 * 1024;
    /** The SSH window, which has room for all the reads that may be in flight. */
    static final long WINDOW = 2L * ReadAhead.MOST_BYTES;

    // The library refuses a reply of over 256 KB, header included.
    private static final int LARGEST_READ = 255 * 1024;
    private static final String LIMITS = "limits@openssh.com";

    private final HeldRequests requests;
    private @Nullable Integer limitsRequest;
    private int largestRead = PORTABLE_READ;

    SftpChannel(ClientSession session) throws IOException {
        super(session, SftpVersionSelector.CURRENT, SftpErrorDataHandler.EMPTY);
        requests = (HeldRequests) getClientChannel().getAsyncIn();
        requests.hold();
        if (getExtension(OpenSSHLimitsExtension.class).isSupported()) {
            Buffer request = new ByteArrayBuffer();
            request.putString(LIMITS);
            limitsRequest = send(SftpConstants.SSH_FXP_EXTENDED, request);
        }
    }

    /** OpenSSH finishes each request before it starts the next. Other servers may work on several at once. */
    boolean worksInOrder() {
        return getSession().getServerVersion().startsWith("SSH-2.0-OpenSSH");
    }

    int largestRead() throws IOException {
        if (limitsRequest != null) {
            SftpResponse reply = response(SftpConstants.SSH_FXP_EXTENDED, limitsRequest);
            limitsRequest = null;
            if (reply.getType() == SftpConstants.SSH_FXP_EXTENDED_REPLY) {
                long limit = new OpenSSHLimitsExtensionInfo(reply.getBuffer()).maxReadLength;
                largestRead = (int) Math.max(PORTABLE_READ, Math.min(limit, LARGEST_READ));
            }
        }
        return largestRead;
    }

    SftpAckData sendRead(Handle file, long offset, int length) throws IOException {
        Buffer request = about(file);
        request.putLong(offset);
        request.putUInt(length);
        return new SftpAckData(send(SftpConstants.SSH_FXP_READ, request), offset, length);
    }

    /** Null at the end of the file. There may be fewer bytes than were asked for. */
    @Nullable
    Buffer awaitData(SftpAckData read) throws IOException {
        return checkDataResponse(read, response(SftpConstants.SSH_FXP_READ, read.id), null);
    }

    int sendStat(String path) throws IOException {
        Buffer request = putReferencedName(SftpConstants.SSH_FXP_STAT, new ByteArrayBuffer(), path, 0);
        if (getVersion() >= SftpConstants.SFTP_V4) {
            request.putInt(SftpConstants.SSH_FILEXFER_ATTR_ALL);
        }
        return send(SftpConstants.SSH_FXP_STAT, request);
    }

    Attributes awaitAttributes(int stat) throws IOException {
        return checkAttributesResponse(response(SftpConstants.SSH_FXP_STAT, stat));
    }

    int sendReadDir(Handle folder) throws IOException {
        return send(SftpConstants.SSH_FXP_READDIR, about(folder));
    }

    /** Null at the end of the folder. */
    @Nullable
    List<DirEntry> awaitEntries(int readDir) throws IOException {
        return checkDirResponse(response(SftpConstants.SSH_FXP_READDIR, readDir), null);
    }

    int sendClose(Handle handle) throws IOException {
        return send(SftpConstants.SSH_FXP_CLOSE, about(handle));
    }

    void awaitClosed(int close) throws IOException {
        checkResponseStatus(response(SftpConstants.SSH_FXP_CLOSE, close));
    }

    void skipReply(int request) throws IOException {
        receive(request);
    }

    @Override
    public Buffer receive(int request, Duration timeout) throws IOException {
        requests.flush(timeout);
        return super.receive(request, timeout);
    }

    private static Buffer about(Handle handle) {
        Buffer request = new ByteArrayBuffer();
        request.putBytes(handle.getIdentifier());
        return request;
    }

    @Override
    protected ChannelSubsystem createSftpChannelSubsystem(ClientSession session) {
        AtomicLong owed = new AtomicLong();
        return new SftpChannelSubsystem() {
            @Override
            protected ChannelAsyncOutputStream createAsyncInput(Session unused) {
                return new HeldRequests(this);
            }

            /** The library would send the server a packet for every 96 KB that arrives, however large the window is. */
            @Override
            protected void sendWindowAdjust(long bytes) throws IOException {
                if (owed.addAndGet(bytes) >= getLocalWindow().getMaxSize() / 8) {
                    super.sendWindowAdjust(owed.getAndSet(0));
                }
            }
        };
    }
}
