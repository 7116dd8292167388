package dev.bobbin.tasks.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** Named strings and lists of strings, as a small file that holds any text unchanged. */
public final class Fields {
    private final Properties values = new Properties();

    public static Fields parse(byte[] file) throws IOException {
        Fields fields = new Fields();
        fields.values.load(new StringReader(new String(file, UTF_8)));
        return fields;
    }

    public byte[] toBytes() throws IOException {
        StringWriter text = new StringWriter();
        values.store(text, null);
        return text.toString().getBytes(UTF_8);
    }

    public Fields put(String name, Object value) {
        values.setProperty(name, value.toString());
        return this;
    }

    public Fields putList(String name, List<String> items) {
        for (int i = 0; i < items.size(); i++) {
            put(name + "." + i, items.get(i));
        }
        return this;
    }

    public Fields putMap(String name, Map<String, String> entries) {
        entries.forEach((key, value) -> put(name + "." + key, value));
        return this;
    }

    public Map<String, String> map(String name) {
        return values.stringPropertyNames().stream()
                .filter(key -> key.startsWith(name + "."))
                .collect(Collectors.toMap(key -> key.substring(name.length() + 1), this::get));
    }

    /** Empty for a field that is absent. */
    public String get(String name) {
        return values.getProperty(name, "");
    }

    public List<String> list(String name) {
        List<String> items = new ArrayList<>();
        while (values.containsKey(name + "." + items.size())) {
            items.add(get(name + "." + items.size()));
        }
        return items;
    }
}
