package dev.bobbin.tasks.text.charset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UniversalDetector;

/**
 * Chooses among ASCII-based charsets. juniversalchardet names a favourite; it and its rivals then decode the evidence
 * strictly, and the reading that costs least in some language wins.
 */
public final class CharsetGuess {
    private static final int FIRST_PORTION = 48;
    private static final int DETECTOR_BYTES = 2048;
    private static final int FAVOURITE = 3 * Language.BIT;
    private static final int HOPELESS = 150 * Language.BIT;

    /** Beyond these portions, only one on which the remaining charsets disagree is worth judging. */
    private static final int THOROUGH_PORTIONS = 5;

    private CharsetGuess() {}

    /** {@code utf8Bits} is how far UTF-8, damaged or not, starts ahead. */
    static Charset of(Evidence evidence, List<String> preferred, int utf8Bits) {
        if (evidence.size() == 0) {
            return UTF_8;
        }
        byte[] sample = evidence.first(DETECTOR_BYTES);
        Charset favourite = detect(sample);
        // It answers windows-1252 for any Latin text, and UTF-8 for whatever is valid.
        boolean informed = favourite != null
                && !favourite.equals(UTF_8)
                && !favourite.name().equals("windows-1252");
        String favoured = informed ? new String(sample, requireNonNull(favourite)) : null;
        List<Contender> contenders = new ArrayList<>();
        contenders.add(new Contender(Candidate.of(UTF_8), -utf8Bits * Language.BIT));
        for (Candidate candidate : Candidate.all(preferred)) {
            // A superset of the favourite shares its lead.
            boolean agrees = favoured != null && favoured.equals(new String(sample, candidate.charset));
            contenders.add(new Contender(candidate, candidate.rarity - (agrees ? FAVOURITE : 0)));
        }
        List<byte[]> portions = evidence.portions(FIRST_PORTION);
        for (int round = 0; round < portions.size() && contenders.size() > 1; round++) {
            judge(contenders, portions.get(round), round < THOROUGH_PORTIONS);
        }
        return Collections.min(contenders, Comparator.comparingInt(Contender::cost)).charset;
    }

    /** The 7-bit charsets that announce themselves once, at the start of a file. */
    static @Nullable Charset shifting(byte[] head) {
        for (int at = 0; at + 2 < head.length; at++) {
            if (head[at] == 0x1B && head[at + 1] == '$' && head[at + 2] == ')') {
                Charset found = detect(head);
                return found != null && found.name().startsWith("ISO-2022") ? found : null;
            }
        }
        return null;
    }

    /** Names a charset that the text is beyond doubt in, if the declared one makes nonsense of it. */
    public static @Nullable Charset insteadOf(Charset declared, byte[] head) {
        if (Utf8Likeness.of(head, 0, head.length) == Utf8Likeness.CERTAIN) {
            return declared.equals(UTF_8) ? null : UTF_8;
        }
        Evidence evidence = new Evidence().add(head, 0, head.length);
        if (declared.equals(UTF_8) || evidence.size() < FIRST_PORTION) {
            return null;
        }
        byte[] sample = evidence.first(DETECTOR_BYTES);
        int own = Languages.costInAny(Reading.decode(sample, declared));
        Charset rival = of(evidence, Collections.emptyList(), 0);
        int best = Candidate.of(rival).cost(sample);
        boolean readsWell = best < 6 * Language.BIT * sample.length;
        return readsWell && own > best + best / 2 + HOPELESS ? rival : null;
    }

    private static void judge(List<Contender> contenders, byte[] portion, boolean thorough) {
        List<String> texts = contenders.stream()
                .map(contender -> Reading.decode(portion, contender.charset))
                .collect(Collectors.toList());
        if (!thorough && texts.stream().allMatch(texts.get(0)::equals)) {
            return;
        }
        Map<String, Reading> readings = new HashMap<>();
        for (int i = 0; i < texts.size(); i++) {
            contenders.get(i).read(readings.computeIfAbsent(texts.get(i), Reading::new));
        }
        int least = contenders.stream().mapToInt(Contender::cost).min().orElse(0);
        contenders.removeIf(contender -> !contender.keepBelow(least + HOPELESS + Math.max(0, least) / 8));
    }

    private static @Nullable Charset detect(byte[] bytes) {
        UniversalDetector detector = new UniversalDetector();
        detector.handleData(bytes);
        detector.dataEnd();
        String name = detector.getDetectedCharset();
        return name != null && Charset.isSupported(name) ? Charset.forName(name) : null;
    }

    /** A charset, and its cost so far in each language that is still in the running. */
    private static final class Contender {
        private final Charset charset;
        private final Map<Language, Integer> costs = new HashMap<>();

        Contender(Candidate candidate, int start) {
            charset = candidate.charset;
            candidate.languages.forEach(language -> costs.put(language, start));
        }

        void read(Reading reading) {
            costs.replaceAll((language, cost) -> cost + language.cost(reading, charset.equals(UTF_8)));
        }

        int cost() {
            return Collections.min(costs.values());
        }

        boolean keepBelow(int limit) {
            costs.values().removeIf(cost -> cost > limit);
            return !costs.isEmpty();
        }
    }
}
