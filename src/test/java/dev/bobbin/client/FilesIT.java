package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uploads and output, over REST and on the command line. */
class FilesIT {
    private final Workbench bench = Workbench.shared();
    private final Replica rest = bench.rest();

    @TempDir
    Path home;

    @Test
    void ownFilesAreCountedOnceEachAndTheResultIsReadBack() throws IOException {
        for (String folder : List.of("may", "june")) {
            Files.writeString(Files.createDirectory(home.resolve(folder)).resolve("a [1]: b.txt"), "Error error ok");
        }
        String count = "bobbin wordcount --upload */*.txt may/*.txt -o counts --id files-own --wait --json";

        assertThat(atHome(count).exitsWith(0).json().get("totalWords").asInt()).isEqualTo(6);

        Shell.Run again = atHome(count + " >/dev/null; bobbin output files-own");
        Shell.Run read = atHome("bobbin output files-own part-r-00000; bobbin output files-own --search RRO");
        Shell.Run saved = atHome("bobbin output files-own --to saved");
        assertThat(again.exitsWith(0).out()).containsPattern("part-r-00000 +21");
        assertThat(read.exitsWith(0).out()).isEqualTo("Error\t2\nerror\t2\nok\t2\nError  2\nerror  2\n");
        assertThat(saved.exitsWith(0).out()).hasLineCount(6);
        assertThat(home.resolve("saved/_LOG/counters.json")).content().contains("TOTAL_WORDS");
        atHome("bobbin output files-own --to saved").refusesWith(2, "exists already");
        assertThat(atHome("bobbin output files-own _SUCCESS --to other --json")
                        .exitsWith(0)
                        .json()
                        .at("/saved/0")
                        .asText())
                .endsWith("/other/_SUCCESS");
    }

    @Test
    void aPathThatOnlyTheClientHasPointsToUpload() throws IOException {
        Files.writeString(home.resolve("mine.txt"), "a");

        Shell.Run missing = atHome("bobbin wordcount mine.txt -o counts --wait");
        Shell.Run outside = atHome("bobbin wordcount \"$PWD/mine.txt\" -o counts");
        Shell.Run nowhere = atHome("bobbin wordcount typo.txt -o counts --wait");
        Shell.Run folder = atHome("bobbin wordcount --upload . -o counts");

        assertThat(missing.exitsWith(1).err()).contains("INPUT_NOT_FOUND", "--upload");
        outside.refusesWith(2, "FORBIDDEN", "--upload");
        assertThat(nowhere.exitsWith(1).err()).doesNotContain("--upload");
        folder.refusesWith(2, "not a readable file", "archive");
    }

    @Test
    void anUploadArrivesByteForByteAndIsNeverCode() throws IOException {
        byte[] bytes = new byte[3_000_001];
        new Random(20).nextBytes(bytes);

        String path = rest.post(
                        "/api/uploads?name=..%2F..%2Fapps%2F.x.jar",
                        bytes, "Content-Type", "application/x-www-form-urlencoded")
                .json()
                .get("path")
                .asText();

        assertThat(path).matches(".*/uploads-v1/default/\\w{32}/x.jar");
        assertThat(Location.parse(path).toFile()).hasBinaryContent(bytes);
        assertThat(List.of(
                        Workbench.probe("files-code").put("jar", path),
                        Workbench.probe("files-code").put("libJars", path),
                        Workbench.probe("files-code").put("files", path + "#data.txt"),
                        Workbench.probe("files-code", "-libjars", path),
                        Workbench.wordCount("files-code").put("outputPath", path)))
                .allMatch(request -> rest.post("/api/jobs", request).status() == 403);
        assertThat(rest.post("/api/uploads", "--b", "Content-Type", "multipart/form-data; boundary=b")
                        .body())
                .contains("not a form");
        assertThat(rest.post("/api/uploads", "").json().get("size").asLong(-1)).isZero();
    }

    @Test
    void uploadsAreListedAndAnotherTenantsIsCalledThat() {
        JsonNode upload = rest.post("/api/uploads?name=_notes.txt", "a").json();
        String path = upload.get("path").asText();

        assertThat(path).endsWith("/notes.txt");
        assertThat(rest.get("/api/uploads?list=true").json().get("uploads")).contains(upload);
        assertThat(rest.get("/api/uploads").json().has("uploads")).isFalse();
        assertThat(rest.post(
                                "/api/check",
                                Workbench.wordCount("files-theirs")
                                        .put("inputPaths", path.replace("/default/", "/red/")))
                        .body())
                .contains("FORBIDDEN", "belongs to another tenant");
    }

    @Test
    void anUploadThatBreaksOffLeavesNothing() throws IOException {
        Path uploads = Location.parse(
                        rest.post("/api/uploads", "a").json().get("path").asText())
                .parent()
                .parent()
                .toFile();
        Callable<Boolean> isThere = () -> {
            try (Stream<Path> folders = Files.list(uploads)) {
                return folders.anyMatch(folder -> Files.exists(folder.resolve("half.txt")));
            }
        };
        try (Socket caller = new Socket(InetAddress.getLoopbackAddress(), rest.port())) {
            caller.getOutputStream()
                    .write(
                            "POST /api/uploads?name=half.txt HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"
                                    .getBytes(UTF_8));
            await().until(isThere);
        }
        await().until(isThere, there -> !there);
    }

    @Test
    void anIngestServesOnlyItsOwnFilesAndNeverAsAPage() throws IOException {
        bench.upload("files/sub/a b+%41.html", "<script>0123456789</script>");
        Path output = Files.createDirectories(bench.folder.resolve("raw/files-pull"));
        Files.writeString(output.resolve("older.txt"), "not this job's");
        rest.run(Workbench.ingest("files-pull", "/files"));
        String listing = "/api/jobs/files-pull/output";
        String file = listing + "/sub/a%20b+%2541.html";

        Replica.Answer whole = rest.get(file, "Accept", "text/html");

        assertThat(rest.get(listing).json().findValuesAsText("name")).containsExactly("sub/a b+%41.html");
        assertThat(whole.body()).isEqualTo("<script>0123456789</script>");
        assertThat(Stream.of("Content-Type", "Content-Disposition", "X-Content-Type-Options")
                        .flatMap(name -> whole.headers().allValues(name).stream()))
                .containsExactly(
                        "application/octet-stream", "attachment; filename*=UTF-8''a%20b%2B%2541.html", "nosniff");
        assertThat(rest.head(file).headers().firstValue("Content-Length")).hasValue("27");
        assertThat(List.of("older.txt", "sub", "..%2F..%2Finput.txt", "%2Fetc%2Fpasswd"))
                .allMatch(name -> rest.get(listing + "/" + name).status() == 404);

        Path copy = output.resolve("sub/a b+%41.html");
        Files.writeString(copy, "a later version");
        assertThat(rest.get(file).status()).isEqualTo(409);
        Files.delete(copy);
        assertThat(rest.get(file).body()).contains("deleted or moved");
        Files.createSymbolicLink(copy, output.resolve("older.txt"));
        assertThat(rest.get(file).status()).isEqualTo(403);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bytes=1-3     | 206 | bytes 1-3/8 | bcd
            bytes=4-      | 206 | bytes 4-7/8 | e 1
            bytes=-2      | 206 | bytes 6-7/8 | 1
            bytes=0-999   | 206 | bytes 0-7/8 | abcde 1
            bytes=8-      | 416 | bytes */8   | ''
            bytes=0-1,3-4 | 200 |             | abcde 1
            bytes=3-1     | 200 |             | abcde 1
            """)
    void aRangeIsAPartOfAFile(String range, int status, String contentRange, String text) throws IOException {
        Files.writeString(bench.folder.resolve("range.txt"), "abcde");
        rest.post("/api/jobs", Workbench.wordCount("files-range").put("inputPaths", "range.txt"));
        rest.awaitEnd("files-range");
        String part = "/api/jobs/files-range/output/part-r-00000";

        Replica.Answer answer = rest.get(part, "Range", range);

        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.headers().firstValue("Content-Range").orElse(null)).isEqualTo(contentRange);
        assertThat(answer.body().replace('\t', ' ').strip()).isEqualTo(text);
        assertThat(rest.get(part, "Range", range, "If-Range", "\"older\"").status())
                .isEqualTo(200);
    }

    @Test
    void aJobWithoutAnOutputOfItsOwnSaysWhy() {
        UnaryOperator<ObjectNode> exact = request -> request.put("outputPath", "files-exact")
                .put("outputLayout", "exact")
                .put("overwrite", true);
        rest.run(exact.apply(Workbench.wordCount("files-first")));
        rest.run(exact.apply(Workbench.wordCount("files-second")));
        rest.submit(Workbench.wordCount("files-held").put("after", "files-never"));

        assertThat(rest.get("/api/jobs/files-second/words?limit=1").json().get("words"))
                .hasSize(1);
        assertThat(List.of("output", "output/part-r-00000", "words"))
                .allSatisfy(path -> assertThat(
                                rest.get("/api/jobs/files-first/" + path).body())
                        .contains("409", "replaced"));
        assertThat(rest.get("/api/jobs/files-held/output").body()).contains("409", "still PENDING");
        rest.post("/api/jobs/files-held/cancel", "");
        assertThat(rest.get("/api/jobs/files-held/output").body()).contains("404", "ended as KILLED");
    }

    private Shell.Run atHome(String script) {
        return new Shell(home, Map.of("BOBBIN_URL", rest.url())).start(script);
    }
}
