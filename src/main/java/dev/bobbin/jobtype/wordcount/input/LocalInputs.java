package dev.bobbin.jobtype.wordcount.input;

import dev.bobbin.cluster.files.ParallelIo;
import dev.bobbin.jobtype.listing.ListedPath;
import dev.bobbin.jobtype.wordcount.counting.CountingInput;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Copies inputs from the service's disk to the attempt's folder, since a cluster's nodes cannot read that disk. */
public final class LocalInputs {
    /** Creating a file on HDFS takes as long as writing megabytes, so smaller files share one. */
    private static final long SMALL_FILE = 8 << 20;

    private static final long PACK_SIZE = 32 << 20;

    private record Pack(Path path, List<Integer> members) {}

    private LocalInputs() {}

    public static CountingInput inPlace(ListedPath file) {
        return new CountingInput(file.shown().toString(), file.status());
    }

    /** The inputs in the same order, those on other file systems as they are. */
    public static List<CountingInput> forCluster(List<ListedPath> files, AttemptFolder folder) throws IOException {
        CountingInput[] inputs = files.stream().map(LocalInputs::inPlace).toArray(CountingInput[]::new);
        ParallelIo.forEach(packs(files, folder), pack -> {
            try (FSDataOutputStream out = folder.fileSystem().create(pack.path())) {
                for (int index : pack.members()) {
                    inputs[index] = append(files.get(index), out, pack.path());
                }
            }
        });
        return List.of(inputs);
    }

    private static List<Pack> packs(List<ListedPath> files, AttemptFolder folder) {
        List<Pack> packs = new ArrayList<>();
        List<Integer> open = new ArrayList<>();
        long filled = PACK_SIZE;
        for (int index = 0; index < files.size(); index++) {
            ListedPath file = files.get(index);
            if (!file.real().isLocal()) {
                continue;
            }
            Path path = folder.resolve("staged/" + packs.size());
            if (!isSmall(file)) {
                packs.add(new Pack(path, List.of(index)));
                continue;
            }
            if (filled >= PACK_SIZE) {
                open = new ArrayList<>();
                filled = 0;
                packs.add(new Pack(path, open));
            }
            open.add(index);
            filled += file.status().getLen();
        }
        return packs;
    }

    private static CountingInput append(ListedPath file, FSDataOutputStream out, Path pack) throws IOException {
        String name = file.shown().toString();
        long offset = out.getPos();
        // The path held no link when it was checked, so one that has replaced the file since is not followed.
        try (InputStream in = Files.newInputStream(file.real().toFile(), java.nio.file.LinkOption.NOFOLLOW_LINKS)) {
            in.transferTo(out);
        } catch (NoSuchFileException e) {
            throw new JobException(
                    ErrorCode.INPUT_NOT_FOUND,
                    Texts.quote(name) + " was deleted while the job started. Rerun the job.",
                    e);
        }
        FileStatus listed = file.status();
        FileStatus copy = new FileStatus(
                out.getPos() - offset, false, 1, listed.getBlockSize(), listed.getModificationTime(), pack);
        return isSmall(file) ? new CountingInput(name, copy, offset) : new CountingInput(name, copy);
    }

    private static boolean isSmall(ListedPath file) {
        return file.status().getLen() < SMALL_FILE;
    }
}
