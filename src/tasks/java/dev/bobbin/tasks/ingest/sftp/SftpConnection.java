package dev.bobbin.tasks.ingest.sftp;

import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteEntry.Kind;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.ingest.remote.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.sshd.common.util.buffer.BufferUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.SftpClient.CloseableHandle;
import org.apache.sshd.sftp.client.SftpClient.DirEntry;
import org.apache.sshd.sftp.client.extensions.CheckFileNameExtension;
import org.apache.sshd.sftp.client.impl.AbstractSftpClient;
import org.apache.sshd.sftp.client.impl.SftpInputStreamAsync;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** One SSH session with one SFTP channel. */
final class SftpConnection implements RemoteServer {
    // The largest read that every server must honour. Many are in flight at once.
    private static final int READ_SIZE = 32 * 1024;

    private interface Request<T> {
        T send() throws IOException;
    }

    private interface Change {
        void make() throws IOException;
    }

    private final ServerAccess access;
    private final SftpClient sftp;
    private final CheckFileNameExtension checksums;
    private final byte[] buffer = new byte[READ_SIZE];
    private final Set<String> foldersMade = new HashSet<>();

    SftpConnection(ServerAccess access, SftpClient sftp) {
        this.access = access;
        this.sftp = sftp;
        this.checksums = sftp.getExtension(CheckFileNameExtension.class);
        sftp.setNameDecodingCharset(access.charset());
    }

    @Override
    public String home() throws IOException {
        return ask(() -> sftp.canonicalPath("."));
    }

    @Override
    public List<RemoteEntry> list(String folder) throws IOException {
        return ask(() -> {
            List<RemoteEntry> entries = new ArrayList<>();
            try (CloseableHandle handle = sftp.openDir(folder)) {
                for (List<DirEntry> some = sftp.readDir(handle); some != null; some = sftp.readDir(handle)) {
                    some.forEach(listed -> entries.add(entry(listed.getFilename(), listed.getAttributes())));
                    access.checkListing(folder, entries.size() - 2);
                }
            }
            entries.removeIf(RemoteEntry::isSelfOrParent);
            return entries;
        });
    }

    @Override
    public Map<String, RemoteEntry> stat(List<String> files) throws IOException {
        Map<String, RemoteEntry> found = new HashMap<>();
        for (String file : files) {
            ask(() -> attributes(file)).ifPresent(there -> found.put(file, entry(RemotePaths.name(file), there)));
        }
        return found;
    }

    private Optional<Attributes> attributes(String file) throws IOException {
        try {
            return Optional.of(sftp.stat(file));
        } catch (SftpException e) {
            if (isLost(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static RemoteEntry entry(String name, Attributes attributes) {
        Kind other = attributes.isSymbolicLink() ? Kind.LINK : attributes.isDirectory() ? Kind.FOLDER : Kind.SPECIAL;
        // A server may leave the type out.
        boolean isFile = attributes.isRegularFile() || (attributes.getPermissions() & SftpConstants.S_IFMT) == 0;
        FileTime time = attributes.getModifyTime();
        return new RemoteEntry(
                name,
                isFile && other == Kind.SPECIAL ? Kind.FILE : other,
                attributes.getSize(),
                time == null ? RemoteEntry.UNKNOWN_TIME : time.toMillis());
    }

    @Override
    public boolean read(String file, long offset, long length, OutputStream sink) throws IOException {
        return ask(() -> {
            CloseableHandle handle = sftp.open(file, SftpClient.OpenMode.Read);
            try (InputStream in = new SftpInputStreamAsync(
                    (AbstractSftpClient) sftp, READ_SIZE, offset, offset + length, file, handle)) {
                return Streams.copy(in, length, sink, buffer);
            }
        });
    }

    @Override
    public boolean canSeek() {
        return true;
    }

    @Override
    public Optional<String> checksumAlgorithm() {
        boolean offered = checksums.isSupported() || sftp.getServerExtensions().containsKey("check-file");
        return offered ? Optional.of("MD5") : Optional.empty();
    }

    @Override
    public Optional<String> checksum(String file, long size) throws IOException {
        if (!checksumAlgorithm().isPresent()) {
            return Optional.empty();
        }
        CoreModuleProperties.IDLE_TIMEOUT.set(sftp.getSession(), access.checksumTimeout(size));
        try {
            return ask(() -> checksums.checkFileName(file, Collections.singleton("md5"), 0, 0, 0)).getValue().stream()
                    .filter(hash -> hash.length == 16)
                    .map(hash -> BufferUtils.toHex(BufferUtils.EMPTY_HEX_SEPARATOR, hash))
                    .findFirst();
        } catch (RemoteException e) {
            return Optional.empty();
        } finally {
            CoreModuleProperties.IDLE_TIMEOUT.set(sftp.getSession(), access.timeout());
        }
    }

    @Override
    public OptionalLong folderTime(String folder) throws IOException {
        Optional<FileTime> time = ask(() -> attributes(folder)).map(Attributes::getModifyTime);
        return time.isPresent() ? OptionalLong.of(time.get().toMillis()) : OptionalLong.empty();
    }

    @Override
    public void createFile(String file) throws IOException {
        tell(() -> sftp.open(file, SftpClient.OpenMode.Write, SftpClient.OpenMode.Create, SftpClient.OpenMode.Truncate)
                .close());
    }

    @Override
    public void createFolder(String folder) throws IOException {
        tell(() -> sftp.mkdir(folder));
    }

    @Override
    public void deleteFolder(String folder) throws IOException {
        tell(() -> sftp.rmdir(folder));
    }

    @Override
    public void delete(String file) throws IOException {
        tell(() -> sftp.remove(file));
    }

    @Override
    public void move(String file, String destination) throws IOException {
        tell(() -> {
            for (String folder : RemotePaths.ancestors(destination)) {
                if (foldersMade.add(folder)) {
                    try {
                        sftp.mkdir(folder);
                    } catch (SftpException e) {
                        // Refused if it exists. If it cannot be made, the rename says so.
                    }
                }
            }
            sftp.rename(file, destination);
        });
    }

    private static void tell(Change change) throws IOException {
        ask(() -> {
            change.make();
            return change;
        });
    }

    /** Tells the server's refusals from broken connections, which the library also reports unchecked. */
    private static <T> T ask(Request<T> request) throws IOException {
        try {
            return request.send();
        } catch (SftpException e) {
            if (isLost(e)) {
                throw e;
            }
            throw RemoteException.permanent(
                    "The server answered: " + SftpConstants.getStatusName(e.getStatus()) + " " + e.getMessage());
        } catch (IllegalStateException e) {
            throw new IOException(e);
        }
    }

    private static boolean isLost(SftpException e) {
        return e.getStatus() == SftpConstants.SSH_FX_NO_CONNECTION
                || e.getStatus() == SftpConstants.SSH_FX_CONNECTION_LOST;
    }

    @Override
    public boolean isUsable() {
        return sftp.isOpen();
    }

    @Override
    public void close() {
        sftp.getSession().close(true);
    }
}
