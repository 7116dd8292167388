package dev.bobbin.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.Properties;

/** Reads a file of settings as Spark does: Java's properties in UTF-8, with the values trimmed. */
public final class PropertiesText {
    private PropertiesText() {}

    public static Map<String, String> parse(byte[] file) throws IOException {
        Properties read = new Properties();
        // Some editors begin a file with a byte order mark, which would hide its first key.
        read.load(new StringReader(new String(file, UTF_8).replaceFirst("^\uFEFF", "")));
        return Maps.toMap(
                read.stringPropertyNames(), key -> read.getProperty(key).strip());
    }
}
