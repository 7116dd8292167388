package dev.bobbin.engine.yarn;

import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.attempt.TaskFailure;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.impl.pb.ApplicationSubmissionContextPBImpl;
import org.jspecify.annotations.Nullable;

/** The applications' files in a real attempt's folder. It lists the histories once, so it serves one step only. */
public final class FolderFiles implements ApplicationFiles {
    private final AttemptFolder folder;
    private @Nullable List<FileStatus> historyFiles;

    public FolderFiles(AttemptFolder folder) {
        this.folder = folder;
    }

    @Override
    public String location() {
        return folder.path().toString();
    }

    public void saveSubmission(ApplicationSubmissionContext submission) throws IOException {
        folder.write(
                StagingRunner.SUBMISSION,
                ((ApplicationSubmissionContextPBImpl) submission).getProto().toByteArray());
    }

    @Override
    public Optional<byte[]> submission() throws IOException {
        try {
            return Optional.of(folder.readSmall(StagingRunner.SUBMISSION));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    @Override
    public void deleteStaging() throws IOException {
        folder.fileSystem().delete(folder.resolve(StagingRunner.STAGING), true);
    }

    @Override
    public boolean hasHistory() throws IOException {
        return !historyFiles().isEmpty();
    }

    @Override
    public Optional<History> history(String applicationId) throws IOException {
        Optional<Path> file = Applications.historyOf(applicationId, historyFiles());
        return file.isEmpty() ? Optional.empty() : Optional.of(History.parse(folder.fileSystem(), file.get()));
    }

    @Override
    public Optional<TaskFailure> taskFailure() throws IOException {
        return TaskFailure.mostTelling(folder);
    }

    private List<FileStatus> historyFiles() throws IOException {
        if (historyFiles == null) {
            historyFiles = Applications.historyFiles(folder);
        }
        return historyFiles;
    }
}
