package dev.bobbin.jobtype.wordcount.input;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.tasks.names.Selection;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HdfsInputFilesIT extends InputFilesContract {
    private static final HadoopCluster CLUSTER = HadoopCluster.shared();
    private static final Hadoop HADOOP = TestHadoop.of(CLUSTER.confDir(), Map.of());

    @BeforeEach
    void useHdfs() {
        use(HADOOP, HADOOP.locate("/listing/" + UUID.randomUUID()));
    }

    @Test
    void bringsBlockLocationsAlong() throws IOException {
        try (OutputStream out = CLUSTER.fileSystem().create(root.child("a").toPath(), true, 4096, (short) 1, 1024)) {
            out.write(new byte[2500]);
        }
        for (Location input : List.of(root, root.child("*"), root.child("a"))) {
            InputFiles files =
                    new InputFiles(hadoop.conf(), grants.resolvedRules(), Selection.ALL, root.child("out"), 1);
            files.add(input);

            LocatedFileStatus status = (LocatedFileStatus) files.files().get(0).status();
            assertThat(status.getBlockLocations()).hasSize(3);
            assertThat(status.getBlockLocations()[2].getHosts()).hasSize(1);
        }
    }

    @Test
    void reportsAFolderThatTheServiceMayNotRead() throws IOException {
        create("a.log", "closed/b.log");
        CLUSTER.fileSystem().setPermission(root.child("closed").toPath(), new FsPermission("700"));
        PrivilegedExceptionAction<List<String>> listing = () -> list("");

        assertRefused(
                        ErrorCode.FORBIDDEN,
                        () -> UserGroupInformation.createRemoteUser("guest").doAs(listing))
                .hasMessageContaining("closed");
    }
}
