package dev.bobbin.jobtype.ingest;

import dev.bobbin.testing.ftp.ApacheFtp;
import dev.bobbin.testing.ftp.TestServer;
import java.nio.file.Path;
import java.util.Optional;

class ImplicitTlsContractIT extends TlsContract {
    @Override
    TestServer start(Path root) throws Exception {
        return new ApacheFtp(root, "ftps");
    }

    @Override
    Optional<String> expectedChecksum() {
        return Optional.of("MD5");
    }
}
