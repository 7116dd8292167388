package dev.bobbin.cluster.files;

import static org.apache.hadoop.util.functional.FutureIO.awaitFuture;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.fs.MultipartUploader;
import org.apache.hadoop.fs.PartHandle;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UploadHandle;

/** Sends the parts of a multipart upload, several at a time, because one connection to S3 is slower than the network. */
final class UploadParts {
    private static final int PART_BYTES = 8 << 20;
    /** Each upload may have one part in the heap. These further ones are shared by the whole service. */
    private static final Semaphore SPARE_PARTS = new Semaphore(4);

    private UploadParts() {}

    /** Returns the receipts in the order of the parts. However it ends, no part is still being sent. */
    static List<byte[]> send(MultipartUploader uploader, UploadHandle upload, Path object, InputStream content)
            throws IOException {
        List<CompletableFuture<PartHandle>> parts = new ArrayList<>();
        List<byte[]> receipts = new ArrayList<>();
        int spares = 0;
        try {
            // An empty object is one empty part.
            byte[] part = content.readNBytes(PART_BYTES);
            do {
                parts.add(uploader.putPart(
                        upload, parts.size() + 1, object, new ByteArrayInputStream(part), part.length));
                if (part.length == PART_BYTES && SPARE_PARTS.tryAcquire()) {
                    spares++;
                } else {
                    receipts.add(awaitFuture(parts.get(receipts.size())).toByteArray());
                }
                part = content.readNBytes(PART_BYTES);
            } while (part.length > 0);
            while (receipts.size() < parts.size()) {
                receipts.add(awaitFuture(parts.get(receipts.size())).toByteArray());
            }
            return receipts;
        } finally {
            parts.forEach(sending -> sending.exceptionally(failure -> null).join());
            SPARE_PARTS.release(spares);
        }
    }
}
