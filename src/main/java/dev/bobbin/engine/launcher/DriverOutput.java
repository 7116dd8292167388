package dev.bobbin.engine.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.engine.logs.LogSource;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.DriverReport;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.jboss.logging.Logger;

/**
 * What a driver has printed. While it runs, its launcher saves that in the attempt's folder, in files that are named
 * after the offset at which they end. Afterwards the ledger has the end of it, and a container's log may have the rest.
 */
public record DriverOutput(AttemptFolder folder, Outcome ended, Optional<LogSource> containerLog) implements LogSource {
    private static final Logger LOG = Logger.getLogger(DriverOutput.class);

    /** An outcome with the end of the output. */
    public static Outcome addTo(Outcome outcome, AttemptFolder folder) throws IOException {
        List<FileStatus> files = saved(folder);
        if (files.isEmpty()) {
            return outcome;
        }
        FileStatus newest = files.get(files.size() - 1);
        byte[] bytes = folder.readSmall(nameOf(newest));
        int from = Math.max(0, bytes.length - DriverReport.OUTPUT_TAIL_BYTES);
        while (from < bytes.length && (bytes[from] & 0xC0) == 0x80) {
            // The rest of a character that was cut.
            from++;
        }
        return outcome.withLog(new String(bytes, from, bytes.length - from, UTF_8), endOf(newest));
    }

    /** For a job that has been stopped, and must end whether or not this can ever be read. */
    public static Outcome addIfReadable(Outcome outcome, AttemptFolder folder) {
        try {
            return addTo(outcome, folder);
        } catch (IOException e) {
            return outcome.withLog("It could not be read: " + e.getMessage(), 0);
        }
    }

    @Override
    public Optional<Slice> read(long offset, int maxBytes) throws IOException {
        Optional<Slice> kept = fromLedger(offset, maxBytes);
        if (kept.isPresent() && kept.get().start() <= offset) {
            return kept;
        }
        Optional<Slice> saved = fromFolder(offset, maxBytes);
        if (kept.isEmpty() || saved.filter(slice -> slice.start() <= offset).isPresent()) {
            return saved;
        }
        return fromContainer(offset, maxBytes).or(() -> saved).or(() -> kept);
    }

    private Optional<Slice> fromLedger(long offset, int maxBytes) {
        byte[] end = ended.log().getBytes(UTF_8);
        long length = ended.logEnd();
        return length == 0
                ? Optional.empty()
                : Optional.of(Slice.of(end, length - end.length, offset, maxBytes, length));
    }

    private Optional<Slice> fromFolder(long offset, int maxBytes) throws IOException {
        List<FileStatus> files = saved(folder);
        if (files.isEmpty()) {
            return Optional.empty();
        }
        long length = endOf(files.get(files.size() - 1));
        for (FileStatus file : files) {
            if (endOf(file) > offset) {
                try {
                    byte[] bytes = folder.readSmall(nameOf(file));
                    return Optional.of(Slice.of(bytes, endOf(file) - bytes.length, offset, maxBytes, length));
                } catch (FileNotFoundException replaced) {
                    return Optional.of(new Slice(offset, new byte[0], length));
                }
            }
        }
        return Optional.of(new Slice(length, new byte[0], length));
    }

    /** With another length, the launcher's own JVM has printed there too, and the offsets differ. */
    private Optional<Slice> fromContainer(long offset, int maxBytes) {
        try {
            return containerLog.isEmpty()
                    ? Optional.empty()
                    : containerLog.get().read(offset, maxBytes).filter(slice -> slice.length() == ended.logEnd());
        } catch (IOException e) {
            LOG.debugf(e, "The launcher's log for %s cannot be read", folder.path());
            return Optional.empty();
        }
    }

    /** Oldest first. */
    private static List<FileStatus> saved(AttemptFolder folder) throws IOException {
        try {
            return Stream.of(folder.fileSystem().listStatus(folder.resolve(DriverReport.OUTPUT_FOLDER)))
                    .filter(file ->
                            file.getLen() > 0 && file.getPath().getName().matches("0?\\d{1,18}"))
                    .sorted(Comparator.comparingLong(DriverOutput::endOf))
                    .toList();
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    private static long endOf(FileStatus file) {
        return Long.parseLong(file.getPath().getName());
    }

    private static String nameOf(FileStatus file) {
        return DriverReport.OUTPUT_FOLDER + "/" + file.getPath().getName();
    }
}
