package dev.bobbin.tasks.ingest.ftp;

import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CountingOutputStream;

/** A logged-in FTP connection, in binary and passive mode. */
final class FtpConnection implements RemoteServer {
    private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"]++|\"\")*+)\"");

    private final ServerAccess access;
    private final Control control;
    private final DataChannel data;
    private final Lister lister;
    private final Describer describer;
    private final Optional<ChecksumCommand> checksums;
    private final boolean canSeek;
    private final byte[] buffer = new byte[128 * 1024];
    private final Set<String> foldersMade = new HashSet<>();
    private final String home;
    private boolean usable = true;

    FtpConnection(ServerAccess access, Dialect dialect, Control control, DataChannel data, Map<String, String> features)
            throws IOException {
        this.access = access;
        this.control = control;
        this.data = data;
        this.lister = new Lister(access, dialect, control, data, features.containsKey("MLST"));
        this.describer = new Describer(dialect, control, lister);
        this.checksums = ChecksumCommand.among(features);
        this.canSeek = features.containsKey("REST");
        Matcher folder = QUOTED.matcher(control.ask("PWD").text());
        this.home = folder.find() ? folder.group(1).replace("\"\"", "\"") : "/";
    }

    @Override
    public String home() {
        return home;
    }

    @Override
    public List<RemoteEntry> list(String folder) throws IOException {
        return lister.list(folder);
    }

    @Override
    public Map<String, RemoteEntry> stat(List<String> files) throws IOException {
        return describer.describe(files);
    }

    @Override
    public boolean read(String file, long offset, long length, OutputStream sink) throws IOException {
        String command = "RETR " + control.argument(file);
        data.connect();
        boolean sought = offset == 0 || control.ask("REST " + offset).code == 350;
        InputStream in;
        try {
            in = data.start(command);
        } catch (RemoteException e) {
            // The server may still remember the offset.
            usable = offset == 0;
            throw e;
        }
        long wanted = sought ? 0 : offset;
        CountingOutputStream counted = new CountingOutputStream(sink);
        boolean more = IOUtils.skip(in, wanted) == wanted && Streams.copy(in, length, counted, buffer);
        if (counted.getByteCount() < length) {
            data.finish(true).expect(2);
            return false;
        }
        try {
            // With every byte here, the verdict only shows whether the connection is still in step.
            usable = data.finish(!more).code >= 200;
        } catch (IOException e) {
            // Firewalls and servers drop a control connection that was idle during a long transfer.
            usable = false;
        }
        return more;
    }

    @Override
    public boolean canSeek() {
        return canSeek;
    }

    @Override
    public Optional<String> checksumAlgorithm() {
        return checksums.map(command -> command.algorithm);
    }

    @Override
    public Optional<String> checksum(String file, long size) throws IOException {
        if (!checksums.isPresent()) {
            return Optional.empty();
        }
        String argument = control.argument(file);
        Reply reply = control.ask(checksums.get().commandFor(argument), access.checksumTimeout(size));
        return checksums.get().read(reply, argument);
    }

    @Override
    public OptionalLong folderTime(String folder) throws IOException {
        long time = lister.folderTime(folder);
        return time == RemoteEntry.UNKNOWN_TIME ? OptionalLong.empty() : OptionalLong.of(time);
    }

    @Override
    public void createFile(String file) throws IOException {
        data.connect();
        data.start("STOR " + file);
        data.finishUpload().expect(2);
    }

    @Override
    public void createFolder(String folder) throws IOException {
        control.ask("MKD " + folder).expect(2);
    }

    @Override
    public void deleteFolder(String folder) throws IOException {
        // Some servers keep the folder that a session is in.
        lister.enter(RemotePaths.parent(folder));
        control.ask("RMD " + folder).expect(2);
    }

    @Override
    public void delete(String file) throws IOException {
        control.ask("DELE " + control.argument(file)).expect(2);
    }

    @Override
    public void move(String file, String destination) throws IOException {
        for (String folder : RemotePaths.ancestors(destination)) {
            if (foldersMade.add(folder)) {
                // Refused if it exists. If it cannot be made, the rename says so.
                control.ask("MKD " + folder);
            }
        }
        String argument = control.argument(file);
        control.ask("RNFR " + argument).expect(3);
        control.ask("RNTO " + destination + argument.substring(file.length())).expect(2);
    }

    @Override
    public boolean isUsable() {
        return usable;
    }

    @Override
    public void close() {
        data.abort();
        control.abort();
    }
}
