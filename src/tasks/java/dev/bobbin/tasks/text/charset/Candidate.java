package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A charset that detection can choose, the languages written in it, and how rare it is. */
final class Candidate {
    private static final String WESTERN = "western ca da de es et fi fr ga is it nb nl pt sv";
    private static final String CENTRAL = "central cs hr hu pl ro sk sl";
    private static final String CYRILLIC = "be bg mk ru sr uk";

    /** Vendors' supersets stand for their standards, as they do in browsers. */
    private static final List<Candidate> KNOWN = known(
            "windows-1252 0 " + WESTERN,
            "ISO-8859-15 3 " + WESTERN,
            "IBM850 8 " + WESTERN,
            "IBM437 9 western de fr es",
            "x-MacRoman 8 " + WESTERN,
            "windows-1250 3 " + CENTRAL,
            "ISO-8859-2 4 " + CENTRAL,
            "IBM852 9 " + CENTRAL,
            "x-MacCentralEurope 11 " + CENTRAL,
            "ISO-8859-16 9 ro pl hr sl",
            "windows-1257 6 et lt lv pl",
            "ISO-8859-13 8 et lt lv pl hr sl",
            "ISO-8859-4 9 et lt lv",
            "windows-1254 4 tr",
            "ISO-8859-3 9 eo mt tr",
            "IBM857 11 tr",
            "windows-1258 8 vi",
            "windows-1251 2 " + CYRILLIC,
            "KOI8-R 5 ru bg",
            "KOI8-U 7 uk",
            "IBM866 6 ru bg",
            "ISO-8859-5 8 " + CYRILLIC,
            "x-MacCyrillic 10 " + CYRILLIC,
            "IBM855 11 " + CYRILLIC,
            "windows-1253 5 el",
            "ISO-8859-7 6 el",
            "x-IBM737 11 el",
            "windows-1255 5 he",
            "ISO-8859-8 8 he",
            "IBM862 12 he",
            "windows-1256 5 ar fa",
            "ISO-8859-6 9 ar",
            "x-windows-874 5 th",
            "GB18030 2 zh_CN zh_TW",
            "x-mswin-936 8 zh_CN",
            "x-windows-950 3 zh_TW",
            "Big5-HKSCS 7 zh_TW",
            "Big5 8 zh_TW",
            "x-EUC-TW 12 zh_TW",
            "windows-31j 3 ja",
            "x-eucJP-Open 4 ja",
            "x-windows-949 3 ko",
            "x-Johab 11 ko");

    final Charset charset;
    final Collection<Language> languages;
    final int rarity;

    private Candidate(Charset charset, Collection<Language> languages, int rarity) {
        this.charset = charset;
        this.languages = languages;
        this.rarity = rarity;
    }

    /** The preferred charsets come first, and are less rare than any other. */
    static List<Candidate> all(List<String> preferred) {
        Map<Charset, Candidate> all = new LinkedHashMap<>();
        for (String name : preferred) {
            Charset charset = Charset.forName(name);
            int rarity = Math.min(-1, all.size() * Language.BIT - 3 * Language.BIT);
            all.putIfAbsent(charset, new Candidate(charset, of(charset).languages, rarity));
        }
        KNOWN.forEach(known -> all.putIfAbsent(known.charset, known));
        return new ArrayList<>(all.values());
    }

    static Candidate of(Charset charset) {
        return KNOWN.stream()
                .filter(known -> known.charset.equals(charset))
                .findFirst()
                .orElseGet(() -> new Candidate(charset, Languages.all(), 0));
    }

    int cost(byte[] bytes) {
        return Languages.leastCost(Reading.decode(bytes, charset), languages, charset.equals(UTF_8));
    }

    /** A trimmed Java runtime may lack some. */
    private static List<Candidate> known(String... rows) {
        return Stream.of(rows)
                .map(row -> row.split(" ", 3))
                .filter(row -> Charset.isSupported(row[0]))
                .map(row -> new Candidate(
                        Charset.forName(row[0]), Languages.named(row[2]), Integer.parseInt(row[1]) * Language.BIT))
                .collect(Collectors.toList());
    }
}
