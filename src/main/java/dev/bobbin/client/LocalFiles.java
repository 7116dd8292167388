package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The client's own files as a word count's inputs. */
final class LocalFiles {
    private LocalFiles() {}

    /**
     * Returns their paths at the service. It sends none unless all are there and fit.
     *
     * @param requestId if given, sending the same files again gives the same paths, and so the same request
     */
    static List<String> upload(List<String> names, @Nullable String requestId, RestClient service) {
        // As at the service, a file that is named twice is counted once.
        Map<Path, Path> files = new LinkedHashMap<>();
        List<String> paths = new ArrayList<>();
        try {
            for (String name : names) {
                if (!isFile(name) || !Files.isReadable(Path.of(name))) {
                    throw ClientFailure.usage(
                            Texts.quote(name) + " is not a readable file on this machine. With --upload,"
                                    + " name files, and leave a glob unquoted. Pack a folder into a zip or tar archive.");
                }
                files.putIfAbsent(Path.of(name).toRealPath(), Path.of(name));
            }
            checkRoom(files.values(), service.get("/api/uploads", "maxSize"));
            for (Path file : files.values()) {
                String address = "/api/uploads?name=" + RestClient.encode(String.valueOf(file.getFileName()));
                // Two files can have one name and one content, and both must count.
                String key = requestId == null ? null : RestClient.encode(requestId) + "-" + paths.size();
                paths.add(service.upload(address, file, key).path("path").asText());
            }
        } catch (IOException e) {
            throw ClientFailure.usage("A file could not be read (" + e + ").");
        }
        return paths;
    }

    /** A sentence to add to a message about a path, if the request's sender seems to have meant a file of their own. */
    static String hint(JsonNode request, String message) {
        return request.path("inputPaths")
                .valueStream()
                .map(JsonNode::asText)
                .filter(name ->
                        (message.startsWith("INPUT_NOT_FOUND") || message.startsWith("FORBIDDEN")) && isFile(name))
                .filter(name -> message.contains("/" + Path.of(name).getFileName() + "'"))
                .findFirst()
                .map(name -> " Paths are the service's. To count " + Texts.quote(name)
                        + " from this machine, use `bobbin wordcount --upload`.")
                .orElse("");
    }

    private static void checkRoom(Collection<Path> files, JsonNode room) throws IOException {
        long total = 0;
        for (Path file : files) {
            total += Files.size(file);
            if (Files.size(file) > room.path("maxSize").asLong()) {
                throw ClientFailure.usage(
                        Texts.quote(file) + " is larger than the " + room.path("maxSize")
                                + " bytes that an upload may have. Compress it, or ask the operator to raise bobbin.uploads.max-size.");
            }
        }
        if (total > room.path("freeSize").asLong()) {
            throw ClientFailure.usage(
                    "The files have " + total + " bytes, and the tenant has room for " + room.path("freeSize")
                            + ". Let earlier uploads expire, or ask the operator to raise bobbin.uploads.max-total.");
        }
    }

    private static boolean isFile(String name) {
        try {
            return Files.isRegularFile(Path.of(name));
        } catch (InvalidPathException e) {
            return false;
        }
    }
}
