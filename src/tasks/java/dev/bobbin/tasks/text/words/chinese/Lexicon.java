package dev.bobbin.tasks.text.words.chinese;

import dev.bobbin.tasks.text.words.WordCharacters;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The words that {@code chinese} knows, in simplified characters, with how often each occurs in a million. */
final class Lexicon {
    /** HanLP's core dictionary counts about a million words. Its supplement counts this many, of newer text. */
    private static final int MILLIONS_IN_SUPPLEMENT = 20;

    private static final int RARE = 5;
    /** A character that ends so many compounds, as 器 and 员 do, makes words freely. */
    private static final int COMPOUNDS_OF_A_SUFFIX = 20;

    private static final int FIRST_NAME_TAG = 14;
    private static final int LAST_NAME_TAG = 18;

    final Map<String, Integer> frequencies = new HashMap<>(1 << 18);
    /** Maps each traditional character to its simplified one, and any other to itself. */
    final char[] simplified = new char[Character.MAX_VALUE + 1];

    private final Set<String> names = new HashSet<>();
    private final int[] compoundsEndingIn = new int[Character.MAX_VALUE + 1];

    Lexicon() {
        for (int character = 0; character < simplified.length; character++) {
            simplified[character] = (char) character;
        }
        for (String line : HanLpFile.text("tc/t2s.txt").split("\n", -1)) {
            if (line.trim().length() == 3 && line.charAt(1) == '=') {
                simplified[line.charAt(0)] = line.charAt(2);
            }
        }
        HanLpFile.words("CoreNatureDictionary.mini.txt.bin", (word, counts) -> {
            add(word, Math.max(1, counts.total()));
            if (counts.between(FIRST_NAME_TAG, LAST_NAME_TAG) > 0) {
                names.add(simplify(word));
            }
        });
        // Its longer entries are mostly phrases, so of those it only tells which are common now.
        HanLpFile.words("custom/CustomDictionary.txt.bin", (word, counts) -> {
            int frequency = Math.max(1, counts.total() / MILLIONS_IN_SUPPLEMENT);
            if (word.length() == 2 || (word.length() == 3 && frequency > RARE)) {
                add(word, frequency);
            }
        });
        frequencies.keySet().stream().filter(this::isCompound).forEach(word -> compoundsEndingIn[word.charAt(2)]++);
    }

    /** Whether it is a rare word that is just a shorter one and a suffix, such as 调查网, and so counts as those two. */
    boolean isLooseCompound(String word, int frequency) {
        return frequency <= RARE
                && isCompound(word)
                && compoundsEndingIn[word.charAt(2)] >= COMPOUNDS_OF_A_SUFFIX
                && !names.contains(word);
    }

    String simplify(String word) {
        char[] characters = word.toCharArray();
        for (int at = 0; at < characters.length; at++) {
            characters[at] = simplified[characters[at]];
        }
        return new String(characters);
    }

    private void add(String word, int frequency) {
        for (int at = 0; at < word.length(); at++) {
            if ((WordCharacters.traits(word.charAt(at)) & WordCharacters.HAN) == 0) {
                return;
            }
        }
        frequencies.merge(simplify(word), frequency, Math::max);
    }

    private boolean isCompound(String word) {
        return word.length() == 3 && frequencies.containsKey(word.substring(0, 2));
    }
}
