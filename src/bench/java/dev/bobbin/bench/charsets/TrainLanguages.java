package dev.bobbin.bench.charsets;

import com.google.common.base.Splitter;
import dev.bobbin.tasks.text.charset.Language;
import dev.bobbin.tasks.text.charset.Symbols;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes the charset detector's {@code languages.txt}. Arguments: a folder of gettext catalogs, and the file. */
public final class TrainLanguages {
    private static final String WESTERN = "ca da de es et fi fr ga is it nb nl pt sv";
    private static final String CENTRAL = "cs hr hu pl ro sk sl";
    private static final String OTHERS = "lt lv tr eo mt vi be bg mk ru sr uk el he ar fa th zh_CN zh_TW ja ko";
    private static final Pattern WORD = Pattern.compile("[\\p{Alpha}\\P{ASCII}]*\\P{ASCII}[\\p{Alpha}\\P{ASCII}]*");
    private static final String HEADER = """
            # Letter statistics for charset detection, written by TrainLanguages from the translations in Debian 12's packages.
            # Tab-separated: a language, a cost in half bits, the symbols with that cost, the pairs of symbols with that cost.
            """;

    private final Map<Character, Double> singles = new TreeMap<>();
    private final Map<String, Double> pairs = new TreeMap<>();
    private final Map<Character, Double> members = new TreeMap<>();

    public static void main(String[] args) throws IOException {
        Path locales = Path.of(args[0]);
        Map<String, TrainLanguages> models = new LinkedHashMap<>();
        for (String name : Splitter.on(' ').split(String.join(" ", WESTERN, CENTRAL, OTHERS))) {
            models.put(name, train(locales, name));
        }
        // For lists of names and other text that mixes the languages of one charset.
        models.put("western", pool(models, WESTERN));
        models.put("central", pool(models, CENTRAL));
        StringBuilder file = new StringBuilder(HEADER);
        models.forEach((name, model) -> model.write(name, file));
        Files.writeString(Path.of(args[1]), file);
    }

    private static TrainLanguages train(Path locales, String name) throws IOException {
        Map<String, Integer> words = new TreeMap<>();
        for (String message : Catalogs.messages(locales, name)) {
            WORD.matcher(asLegacyText(name, message))
                    .results()
                    .forEach(word -> words.merge(word.group(), 1, Integer::sum));
        }
        TrainLanguages model = new TrainLanguages();
        // Software repeats a few words far more than other text does.
        words.forEach((word, count) -> model.add(word, Math.sqrt(count)));
        switch (name) {
            case "zh_CN" -> model.addCommon("GB2312", 0xB0A1, 0xD7F9, 0.3).addCommon("GB2312", 0xD8A1, 0xF7FE, 0.02);
            case "zh_TW" -> model.addCommon("Big5", 0xA440, 0xC67E, 0.3);
            case "ko" -> model.addCommon("EUC-KR", 0xB0A1, 0xC8FE, 0.1);
            case "ja" -> model.addCommon("EUC-JP", 0xB0A1, 0xCFD3, 0.4).addHalfWidthKana();
            default -> {}
        }
        return model;
    }

    /** Legacy charsets spell these two languages differently from Unicode. */
    private static String asLegacyText(String name, String message) {
        if (name.equals("ro")) {
            return message + " " + message.replace('ș', 'ş').replace('ț', 'ţ');
        }
        if (!name.equals("vi")) {
            return message;
        }
        StringBuilder text = new StringBuilder();
        for (String letter : Splitter.fixedLength(1).split(message)) {
            String parts = Normalizer.normalize(letter, Normalizer.Form.NFD);
            String toneless = parts.replaceAll("[\u0300\u0301\u0303\u0309\u0323]", "");
            String tone = parts.replaceAll("[^\u0300\u0301\u0303\u0309\u0323]", "");
            text.append(
                    "àáèéíóùú".contains(letter) ? letter : Normalizer.normalize(toneless, Normalizer.Form.NFC) + tone);
        }
        return text.toString();
    }

    private static TrainLanguages pool(Map<String, TrainLanguages> models, String names) {
        TrainLanguages pool = new TrainLanguages();
        for (String name : Splitter.on(' ').split(names)) {
            TrainLanguages model = models.get(name);
            double scale = 20_000 / sum(model.singles.values());
            model.singles.forEach((symbol, count) -> pool.singles.merge(symbol, count * scale, Double::sum));
            model.pairs.forEach((pair, count) -> pool.pairs.merge(pair, count * scale, Double::sum));
        }
        return pool;
    }

    private void add(String word, double weight) {
        char previous = Symbols.BREAK;
        for (char character : (word + " ").toCharArray()) {
            char symbol = Symbols.of(character);
            if (symbol != Symbols.BREAK || previous != Symbols.BREAK) {
                singles.merge(symbol, weight, Double::sum);
                pairs.merge("" + previous + symbol, weight, Double::sum);
            }
            if (Symbols.isScript(symbol)) {
                members.merge(character, weight, Double::sum);
            }
            previous = symbol;
        }
    }

    /** The national standards list their everyday characters in one range. They get this share of what was seen. */
    private TrainLanguages addCommon(String charset, int first, int last, double share) {
        List<Character> common = IntStream.rangeClosed(first, last)
                .mapToObj(code -> new String(new byte[] {(byte) (code >> 8), (byte) code}, Charset.forName(charset)))
                .filter(text -> text.length() == 1 && Symbols.isScript(Symbols.of(text.charAt(0))))
                .map(text -> text.charAt(0))
                .toList();
        double each = singles.get(Symbols.of(common.get(0))) * share / common.size();
        common.forEach(character -> members.merge(character, each, Double::sum));
        return this;
    }

    /** Business data is full of them, and translations have none. */
    private void addHalfWidthKana() {
        double weight = singles.get(Symbols.BREAK) / 100_000;
        for (char kana = 'ｦ'; kana <= 'ﾟ'; kana++) {
            add(String.valueOf(kana).repeat(5), weight);
        }
    }

    private void write(String name, StringBuilder file) {
        Map<Integer, StringBuilder[]> rows = new TreeMap<>();
        Function<Double, StringBuilder[]> row = probability ->
                rows.computeIfAbsent((int) Math.round(-Math.log(probability) / Math.log(2) * Language.BIT), cost ->
                        new StringBuilder[] {new StringBuilder(), new StringBuilder()});
        double total = sum(singles.values());
        double backOff = Math.pow(2, (double) -Language.UNSEEN_PAIR / Language.BIT);
        singles.forEach((symbol, count) -> {
            if (count / total > 1e-5) {
                row.apply(count / total)[0].append(symbol);
            }
        });
        Map<Character, Double> scripts = new HashMap<>();
        members.forEach((character, count) -> scripts.merge(Symbols.of(character), count, Double::sum));
        members.forEach(
                (character, count) -> row.apply(count / scripts.get(Symbols.of(character)))[0].append(character));
        pairs.forEach((pair, count) -> {
            double seen = (1 - backOff) * count / (singles.get(pair.charAt(0)) + 10);
            double unseen = backOff * singles.get(pair.charAt(1)) / total;
            if (count >= 2 && seen > unseen / 2) {
                row.apply(seen + unseen)[1].append(pair);
            }
        });
        rows.forEach((cost, entries) -> file.append("%s\t%d\t%s\t%s\n".formatted(name, cost, entries[0], entries[1])));
    }

    private static double sum(Collection<Double> counts) {
        return counts.stream().mapToDouble(Double::doubleValue).sum();
    }
}
