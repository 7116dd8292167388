package dev.bobbin.tasks.ingest.sftp;

import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteEntry.Kind;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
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
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** One SSH session with one SFTP channel. */
final class SftpConnection implements RemoteServer {
    private static final int REQUESTS_IN_FLIGHT = 64;

    private interface Request<T> {
        T send() throws IOException;
    }

    private interface Change {
        void make() throws IOException;
    }

    private final ServerAccess access;
    private final SftpChannel sftp;
    private final CheckFileNameExtension checksums;
    private final RangeReader reader;
    private final Set<String> foldersMade = new HashSet<>();

    SftpConnection(ServerAccess access, SftpChannel sftp) {
        this.access = access;
        this.sftp = sftp;
        this.reader = new RangeReader(sftp);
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
            Deque<Integer> inFlight = new ArrayDeque<>();
            try (CloseableHandle handle = sftp.openDir(folder)) {
                // A reply holds about 100 entries. The longer the folder proves to be, the more are asked for at once.
                for (int depth = 2; ; depth = Math.min(depth + 1, REQUESTS_IN_FLIGHT)) {
                    while (inFlight.size() < (sftp.worksInOrder() ? depth : 1)) {
                        inFlight.add(sftp.sendReadDir(handle));
                    }
                    List<DirEntry> some = sftp.awaitEntries(inFlight.remove());
                    if (some == null) {
                        break;
                    }
                    some.forEach(listed -> entries.add(entry(listed.getFilename(), listed.getAttributes())));
                    access.checkListing(folder, entries.size() - 2);
                }
            } finally {
                // Only a server that works in order has any left, and it answered them before the close.
                for (int unwanted : inFlight) {
                    sftp.receive(unwanted, Duration.ZERO);
                }
            }
            entries.removeIf(RemoteEntry::isSelfOrParent);
            return entries;
        });
    }

    @Override
    public Map<String, RemoteEntry> stat(List<String> files) throws IOException {
        return ask(() -> {
            Map<String, RemoteEntry> found = new HashMap<>();
            Deque<Integer> inFlight = new ArrayDeque<>();
            Iterator<String> unasked = files.iterator();
            for (String file : files) {
                while (unasked.hasNext() && inFlight.size() < REQUESTS_IN_FLIGHT) {
                    inFlight.add(sftp.sendStat(unasked.next()));
                }
                attributes(inFlight.remove()).ifPresent(there -> found.put(file, entry(RemotePaths.name(file), there)));
            }
            return found;
        });
    }

    private Optional<Attributes> attributes(int stat) throws IOException {
        try {
            return Optional.of(sftp.awaitAttributes(stat));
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
        return ask(() -> reader.read(file, offset, length, sink));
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
        Optional<FileTime> time = ask(() -> attributes(sftp.sendStat(folder))).map(Attributes::getModifyTime);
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
