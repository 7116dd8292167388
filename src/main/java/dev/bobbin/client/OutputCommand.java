package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.terminal.Formats;
import dev.bobbin.client.terminal.ProgressLine;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.client.terminal.Table;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "output",
        description = "List, print, download or search what a job has made.",
        footer = {
            "",
            "Examples:",
            "  bobbin output logs-0520",
            "  bobbin output logs-0520 part-r-00000 | sort -k2nr | head",
            "  bobbin output logs-0520 --to ./counts",
            "  bobbin output logs-0520 --search error"
        })
public final class OutputCommand extends ClientCommand {
    private static final int WORDS_SHOWN = 100;

    @Parameters(index = "0", paramLabel = "JOB", description = "The job's id.")
    String jobId = "";

    @Parameters(index = "1..*", paramLabel = "NAME", description = "Files to print. Without any, they are listed.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--to",
            paramLabel = "FOLDER",
            description = "Download the named files, or all, into this folder. Nothing there is replaced.")
    @Nullable
    Path folder;

    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "Show a word count's most frequent words that contain this, in any letter case.")
    @Nullable
    String search;

    @Override
    void run(RestClient service) throws InterruptedException {
        if (search != null) {
            if (folder != null || !names.isEmpty()) {
                throw ClientFailure.usage(
                        "--search looks through the whole result. Leave out --to and the files' names.");
            }
            search(service, search);
        } else if (folder != null) {
            saveAll(service, folder.toAbsolutePath().normalize());
        } else if (names.isEmpty()) {
            JsonNode listing = list(service);
            Table table = new Table("", 1);
            table.add("NAME", "BYTES");
            listing.get("files")
                    .forEach(file -> table.add(file.path("name").asText(), Formats.number(file.path("size"))));
            print(listing, () -> table.print(out()));
        } else {
            boolean forPeople = ProgressLine.isTerminal(1);
            names.forEach(name -> service.download(addressOf(name), in -> show(in, forPeople)));
        }
    }

    private JsonNode list(RestClient service) {
        List<JsonNode> pages = pages(service, "/output?");
        ObjectNode all = pages.get(0).<ObjectNode>deepCopy().without("nextCursor");
        pages.stream().skip(1).forEach(page -> page.path("files").forEach(all.withArray("files")::add));
        return all;
    }

    private void search(RestClient service, String text) {
        List<JsonNode> pages = pages(service, "/words?limit=" + WORDS_SHOWN + "&q=" + RestClient.encode(text) + "&");
        long matches =
                pages.stream().mapToLong(page -> page.path("matches").asLong()).sum();
        List<JsonNode> words = pages.stream()
                .flatMap(page -> page.path("words").valueStream())
                .sorted(Comparator.comparingLong(word -> -word.path("count").asLong()))
                .limit(WORDS_SHOWN)
                .toList();
        Table table = new Table("", 1);
        words.forEach(word -> table.add(word.path("word").asText(), Formats.number(word.path("count"))));
        print(Json.MAPPER.valueToTree(Map.of("jobId", jobId, "matches", matches, "words", words)), () -> {
            table.print(out());
            if (matches == 0 || matches > words.size()) {
                err().println(
                                matches == 0
                                        ? "No word matches."
                                        : "These are the most frequent of " + matches + " words that match.");
            }
        });
    }

    private List<JsonNode> pages(RestClient service, String query) {
        List<JsonNode> pages = new ArrayList<>(List.of(service.get(RestClient.jobPath(jobId) + query)));
        for (JsonNode page = pages.get(0); page.hasNonNull("nextCursor"); pages.add(page)) {
            page = service.get(RestClient.jobPath(jobId) + query + "cursor="
                    + RestClient.encode(page.get("nextCursor").asText()));
        }
        return pages;
    }

    private void saveAll(RestClient service, Path into) {
        List<String> saved = new ArrayList<>();
        for (String name : names.isEmpty() ? list(service).get("files").findValuesAsText("name") : names) {
            saved.add(save(service, name, into).toString());
        }
        print(
                Json.MAPPER.valueToTree(Map.of("jobId", jobId, "saved", saved)),
                () -> saved.forEach(path -> out().println(SafeText.line(path))));
    }

    /** A file gets its name only once it is whole. */
    private Path save(RestClient service, String name, Path into) {
        Path target = into.resolve(name).normalize();
        if (!target.startsWith(into) || target.equals(into)) {
            throw ClientFailure.usage(
                    Texts.quote(name) + " would lie outside the folder. Give a name as `bobbin output` lists it.");
        }
        if (Files.exists(target)) {
            throw ClientFailure.usage(
                    Texts.quote(target) + " exists already, and is not replaced. Give --to an empty folder.");
        }
        Path partial =
                target.resolveSibling(".bobbin-" + ProcessHandle.current().pid() + ".part");
        try {
            Files.createDirectories(target.getParent());
            try {
                service.download(addressOf(name), in -> Files.copy(in, partial));
                Files.move(partial, target);
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException e) {
            throw ClientFailure.usage("Cannot write " + Texts.quote(target) + " (" + e + ").");
        }
        return target;
    }

    /** A pipe gets the bytes as they are. It ends quietly when its reader has had enough. */
    private void show(InputStream file, boolean forPeople) throws IOException {
        if (forPeople) {
            Reader text = new InputStreamReader(file, UTF_8);
            char[] buffer = new char[8192];
            for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
                out().print(SafeText.block(new String(buffer, 0, count)));
            }
            out().flush();
            return;
        }
        OutputStream pipe = new FileOutputStream(FileDescriptor.out);
        byte[] buffer = new byte[64 << 10];
        for (int count = file.read(buffer); count >= 0; count = file.read(buffer)) {
            try {
                pipe.write(buffer, 0, count);
            } catch (IOException e) {
                if (String.valueOf(e.getMessage()).contains("Broken pipe")) {
                    return;
                }
                throw ClientFailure.usage("Cannot write to standard output (" + e.getMessage() + ").");
            }
        }
    }

    private String addressOf(String name) {
        return RestClient.jobPath(jobId) + "/output/" + RestClient.encode(name).replace("%2F", "/");
    }
}
