package dev.bobbin;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.quarkus.runtime.configuration.DurationConverter;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.ConfigMappingInterface;
import io.smallrye.config.ConfigMappings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The docs have every setting of the code with its default, and no setting that the code lacks. */
class SettingsDocumentationTest {
    private static final Pattern NAME = Pattern.compile("(?<![\\w./-])(?:-D)?(bobbin(?:\\.(?:[\\w-]+|\"[^\"]+\"))+)");
    private static final Pattern KAFKA_NAME = Pattern.compile(
            "bobbin\\.([\\w-]+\\.)?(requests|results|events|dead-letter|commands|ledger|intake|dispatcher)");
    private static final Pattern FILE_NAME = Pattern.compile(".*\\.(yaml|json|keytab|jar|properties|com)");

    /** A longer one, such as a list of twenty keys, is described instead. */
    private static final int LONGEST_SHOWN_DEFAULT = 40;

    /** By name, with {@code *} for a map's key, each setting's default if it has one. */
    private static final Map<String, Optional<String>> SETTINGS = settings();

    @Test
    void everySettingHasATableRowWithItsDefault() throws IOException {
        assertThat(SETTINGS)
                .containsEntry("bobbin.max-running", Optional.of("20"))
                .containsKey("bobbin.servers.*.url");
        List<String> pages = pages();

        assertThat(SETTINGS.keySet().stream()
                        .filter(name -> pages.stream()
                                .flatMap(page -> defaultsShown(name, page))
                                .noneMatch(cell -> showsDefault(cell, name)))
                        .map(name -> name
                                + SETTINGS.get(name).map(value -> "=" + value).orElse("")))
                .as("settings that no table in docs/ has, or has with another default")
                .isEmpty();
    }

    @Test
    void everyNameInTheDocsAndTheChartIsASetting() throws IOException {
        List<String> texts = new ArrayList<>(pages());
        texts.add(Files.readString(Path.of("helm/values.yaml")));
        List<String> names = texts.stream()
                .flatMap(text -> NAME.matcher(text).results())
                .map(found -> found.group(1))
                .distinct()
                .toList();

        assertThat(names).contains("bobbin.max-running");
        assertThat(names.stream()
                        .filter(name -> !KAFKA_NAME.matcher(name).matches()
                                && !FILE_NAME.matcher(name).matches())
                        .filter(name -> SETTINGS.keySet().stream().noneMatch(setting -> isOrStarts(name, setting))))
                .as("names that are no setting")
                .isEmpty();
    }

    /** The cells that follow one with the whole name, or with its last part on a page that names the group. */
    private static Stream<String> defaultsShown(String setting, String page) {
        String name = setting.replace("*", "NAME");
        String text = page.replace("\"KEY\"", "NAME");
        String group = name.substring(0, name.lastIndexOf('.'));
        String last = name.substring(group.length() + 1);
        boolean inGroup = setting.contains(".*.") && text.contains(group);
        Predicate<String> namesIt = cell -> cell.contains("`" + name + "`")
                || (cell.contains("`" + group + ".") && cell.contains("`." + last + "`"))
                || (inGroup && cell.contains("`" + last + "`"));
        return text.lines()
                .filter(line -> line.startsWith("| "))
                .map(row -> row.split("\\|", -1))
                .flatMap(cells -> IntStream.range(1, cells.length - 2)
                        .filter(i -> namesIt.test(cells[i]))
                        .mapToObj(i -> cells[i + 1]));
    }

    private static boolean showsDefault(String cell, String setting) {
        String value = SETTINGS.get(setting).orElse("");
        return value.isEmpty()
                || value.length() > LONGEST_SHOWN_DEFAULT
                || Stream.of(cell.replaceAll("(?<=\\d),(?=\\d{3})", "").split("[\\s`;]+|, ", -1))
                        .anyMatch(word -> word.equals(value) || sameDuration(word, value));
    }

    private static boolean sameDuration(String word, String value) {
        return value.startsWith("PT")
                && word.matches("\\d+(ms|[smhd])")
                && Duration.parse(value).equals(DurationConverter.parseDuration(word));
    }

    private static boolean isOrStarts(String name, String setting) {
        String[] written = name.replaceAll("\"[^\"]+\"", "KEY").split("\\.", -1);
        String[] real = setting.split("\\.", -1);
        return written.length <= real.length
                && IntStream.range(0, written.length).allMatch(i -> real[i].equals("*") || real[i].equals(written[i]));
    }

    private static List<String> pages() throws IOException {
        List<String> pages = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("docs"))) {
            for (Path file :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                pages.add(Files.readString(file));
            }
        }
        return pages;
    }

    private static Map<String, Optional<String>> settings() {
        Map<String, Optional<String>> settings = new TreeMap<>();
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("dev.bobbin").stream()
                        .filter(type -> type.isAnnotatedWith(ConfigMapping.class))
                        .map(type ->
                                ConfigMappings.getProperties(ConfigMappings.ConfigClass.configClass(type.reflect())))
                        .forEach(properties -> properties.forEach((name, property) -> settings.merge(
                                name.replace("[*]", ""), defaultOf(property), (one, other) -> one.or(() -> other))));
        return settings;
    }

    private static Optional<String> defaultOf(ConfigMappingInterface.Property property) {
        return Optional.ofNullable(property.getMethod().getAnnotation(io.smallrye.config.WithDefault.class))
                .map(given -> given.value());
    }
}
