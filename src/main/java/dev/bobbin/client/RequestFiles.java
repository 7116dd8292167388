package dev.bobbin.client;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import dev.bobbin.rest.ApiDescriptions;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.DuplicateKeyException;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Reads and writes requests as YAML. What YAML would turn into something else stays as it was typed: {@code 2027-05-20},
 * {@code 02:30}, {@code 1.10}, {@code 007} and {@code no} are text, except that a switch takes yes and no.
 */
final class RequestFiles {
    private static final int MAX_BYTES = 32 << 20;
    private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d{0,17}");
    private static final Pattern DECIMAL = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");
    private static final Pattern YES = Pattern.compile("(?i)true|yes|on");
    private static final Pattern NO = Pattern.compile("(?i)false|no|off");
    /** Their names are the user's own. */
    private static final Set<String> FREE_FIELDS = Set.of("params", "labels", "conf");

    private RequestFiles() {}

    static boolean isYaml(String file) {
        return file.matches("(?is).*\\.ya?ml");
    }

    /** {@code -} is standard input. */
    static byte[] bytesOf(String file, int limit) {
        try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
            // One byte too many is enough to refuse it.
            return in.readNBytes(limit + 1);
        } catch (IOException e) {
            throw ClientFailure.usage(
                    "Cannot read " + e.getMessage() + ". Name a YAML or JSON file, or - for standard input.");
        }
    }

    /** The requests in a file. It can hold several documents, and each can be a list. */
    static List<ObjectNode> read(String file) {
        byte[] bytes = bytesOf(file, MAX_BYTES);
        if (bytes.length > MAX_BYTES) {
            throw ClientFailure.usage(file + " is larger than 32 MB. Split it.");
        }
        return parse(file, bytes);
    }

    static List<ObjectNode> parse(String file, byte[] bytes) {
        List<JsonNode> documents =
                file.toLowerCase(Locale.ROOT).endsWith(".json") ? json(file, bytes) : yaml(file, bytes);
        List<ObjectNode> requests = new ArrayList<>();
        for (JsonNode document : documents) {
            for (JsonNode request : document.isArray() ? document : List.of(document)) {
                if (!(request instanceof ObjectNode object)) {
                    throw ClientFailure.usage(file + " holds " + Texts.cap(request.toString(), 60)
                            + " where a request belongs. Write names and values, with a space after each colon.");
                }
                requests.add(object);
            }
        }
        if (requests.isEmpty()) {
            throw ClientFailure.usage(file + " is empty. Write a request into it.");
        }
        return requests;
    }

    private static List<JsonNode> json(String file, byte[] bytes) {
        try (MappingIterator<JsonNode> values = Json.MAPPER
                .readerFor(JsonNode.class)
                .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .readValues(bytes)) {
            return values.readAll();
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw ClientFailure.usage(file + (at == null ? "" : ", line " + at.getLineNr()) + ", is not valid JSON: "
                    + e.getOriginalMessage() + ". For comments, write it as YAML.");
        } catch (IOException e) {
            throw notText(file);
        }
    }

    private static List<JsonNode> yaml(String file, byte[] bytes) {
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        options.setCodePointLimit(MAX_BYTES);
        options.setMaxAliasesForCollections(1_000);
        DumperOptions unused = new DumperOptions();
        Yaml yaml = new Yaml(new SafeConstructor(options), new Representer(unused), unused, options, new AsTyped());
        try {
            List<JsonNode> documents = new ArrayList<>();
            int[] room = {MAX_BYTES / 32};
            for (Object document : yaml.loadAll(new ByteArrayInputStream(bytes))) {
                if (document != null) {
                    documents.add(treeOf(document, "", file, room));
                }
            }
            return documents;
        } catch (DuplicateKeyException e) {
            throw ClientFailure.usage(file + ", line " + (e.getProblemMark().getLine() + 1) + ", "
                    + e.getProblem().replace("found", "has the") + ". Remove one of the two.");
        } catch (MarkedYAMLException e) {
            throw ClientFailure.usage(file + ", line " + (e.getProblemMark().getLine() + 1) + ", is not valid YAML: "
                    + e.getProblem().replace(". (Do not use \\t(TAB) for indentation)", "")
                    + ". Use plain spaces to indent and after each colon, and put quotes"
                    + " around a value that starts with * or @, or that holds a placeholder inside [ ] or { }.");
        } catch (YAMLException e) {
            throw e.getCause() instanceof IOException
                    ? notText(file)
                    : ClientFailure.usage(file + " is not valid YAML: " + Texts.firstLine(e.getMessage()) + ".");
        }
    }

    /** {@code room} bounds what aliases, even ones that hold themselves, can make of a small file. */
    private static JsonNode treeOf(@Nullable Object value, String path, String file, int[] room) {
        if (--room[0] < 0 || path.length() > 2_000) {
            throw ClientFailure.usage(file + " is too large or too deep once its aliases are spelled out. Split it.");
        }
        if (value instanceof Map<?, ?> fields) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            fields.forEach((name, field) -> {
                if (name instanceof Map) {
                    throw ClientFailure.usage("In " + file + ", the placeholder at " + path
                            + " has no quotes, so YAML reads it as an object. Write it as \"{{...}}\".");
                }
                object.set(String.valueOf(name), treeOf(field, path + "/" + name, file, room));
            });
            return object;
        }
        if (value instanceof List<?> items) {
            ArrayNode list = Json.MAPPER.createArrayNode();
            items.forEach(item -> list.add(treeOf(item, path + "/" + list.size(), file, room)));
            return list;
        }
        if (value instanceof String text
                && (YES.matcher(text).matches() || NO.matcher(text).matches())
                && isSwitch(path)) {
            return BooleanNode.valueOf(YES.matcher(text).matches());
        }
        return Json.MAPPER.valueToTree(value);
    }

    private static boolean isSwitch(String path) {
        List<String> names = Splitter.on('/').splitToList(path);
        return Collections.disjoint(names, FREE_FIELDS)
                && ApiDescriptions.jsonSchema("Request").orElseThrow().findValues(names.get(names.size() - 1)).stream()
                        .anyMatch(field -> field.path("type").asText().equals("boolean"));
    }

    private static ClientFailure notText(String file) {
        return ClientFailure.usage(file + " is not UTF-8 text. Save it as UTF-8.");
    }

    static String write(JsonNode request) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setIndicatorIndent(2);
        options.setIndentWithIndicator(true);
        options.setSplitLines(false);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        return new Yaml(options).dump(Json.MAPPER.convertValue(request, Object.class));
    }

    /** A plain value gets a type only if it would be written back the same. */
    private static final class AsTyped extends Resolver {
        @Override
        public Tag resolve(NodeId kind, String value, boolean implicit) {
            Tag usual = super.resolve(kind, value, implicit);
            boolean keepsItsForm = usual.equals(Tag.BOOL)
                    ? value.equals("true") || value.equals("false")
                    : usual.equals(Tag.INT)
                            ? WHOLE.matcher(value).matches()
                            : usual.equals(Tag.FLOAT)
                                    ? DECIMAL.matcher(value).matches()
                                            && Double.valueOf(value).toString().equals(value)
                                    : !usual.equals(Tag.TIMESTAMP);
            return keepsItsForm ? usual : Tag.STR;
        }
    }
}
