package dev.bobbin.tasks.ingest.sftp;

import java.io.IOException;
import java.time.Duration;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.channel.Channel;
import org.apache.sshd.common.channel.ChannelAsyncOutputStream;
import org.apache.sshd.common.io.AbstractIoWriteFuture;
import org.apache.sshd.common.io.IoWriteFuture;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.jspecify.annotations.Nullable;

/** Collects a channel's requests, so that both sides encrypt, send and wake up once for many of them. */
final class HeldRequests extends ChannelAsyncOutputStream {
    private @Nullable Buffer held;

    HeldRequests(Channel channel) {
        super(channel, SshConstants.SSH_MSG_CHANNEL_DATA);
    }

    /** From now on, nothing is sent until {@link #flush}. */
    void hold() {
        held = new ByteArrayBuffer();
    }

    @Override
    public IoWriteFuture writeBuffer(Buffer request) throws IOException {
        if (held == null) {
            return super.writeBuffer(request);
        }
        held.putBuffer(request);
        return AbstractIoWriteFuture.fulfilled(this, true);
    }

    void flush(Duration timeout) throws IOException {
        Buffer requests = held;
        if (requests != null && requests.available() > 0) {
            hold();
            super.writeBuffer(requests).verify(timeout);
        }
    }
}
