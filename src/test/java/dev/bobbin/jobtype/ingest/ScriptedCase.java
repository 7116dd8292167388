package dev.bobbin.jobtype.ingest;

import dev.bobbin.testing.ftp.ScriptedFtp;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A scripted server and a rig that copies from it, new for each test. */
abstract class ScriptedCase {
    @TempDir
    Path folder;

    ScriptedFtp server;
    IngestRig rig;

    IngestRig newRig(Map<String, String> settings) throws IOException {
        return IngestRig.onDisk(folder, settings);
    }

    @BeforeEach
    void startServer() throws IOException {
        server = new ScriptedFtp();
        configure(Map.of());
    }

    @AfterEach
    void stopServer() throws IOException {
        server.close();
    }

    void configure(Map<String, String> more) throws IOException {
        Map<String, String> settings = new HashMap<>(server.settings());
        settings.put("retry-for", "400ms");
        settings.putAll(more);
        rig = newRig(settings);
    }

    /** Makes the transfer of one file stall after its first byte, until the latch is counted down. */
    CountDownLatch stall(String path) {
        CountDownLatch resume = new CountDownLatch(1);
        server.on("RETR", (session, asked) -> {
            if (!asked.equals(path) || resume.getCount() == 0) {
                session.usual();
                return;
            }
            byte[] content = session.rest();
            try (Socket data = session.openData()) {
                data.getOutputStream().write(content, 0, 1);
                resume.await();
                data.getOutputStream().write(content, 1, content.length - 1);
            }
            session.reply("226 Done.");
        });
        return resume;
    }
}
