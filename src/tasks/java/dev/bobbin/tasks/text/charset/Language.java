package dev.bobbin.tasks.text.charset;

import java.util.HashMap;
import java.util.Map;

/** How surprised a reader of one language is by a text: its cost, in fractions of a bit. */
public final class Language {
    public static final int BIT = 2;

    /** Added to a symbol's own cost where the model has no entry for it after the symbol before. */
    public static final int UNSEEN_PAIR = 4 * BIT;

    private static final int FOREIGN_LETTER = 17 * BIT;
    private static final int RARE_IN_SCRIPT = 18 * BIT;

    /** Unicode can hold any script. These stand in for the languages that have no model. */
    private static final int ANY_SCRIPT = 22 * BIT;

    private static final int SAME_SCRIPT = 9 * BIT;

    /** Keyed by a symbol, by a character of a large script, or by two symbols. */
    private final Map<Integer, Integer> costs = new HashMap<>();

    void learn(char first, char second, int cost) {
        costs.put(first << 16 | second, cost);
    }

    int cost(Reading reading, boolean unicode) {
        int total = reading.commonCost;
        char previous = Symbols.BREAK;
        char lastLetter = 0;
        for (int at = 0; at < reading.symbols.length; at++) {
            char symbol = reading.symbols[at];
            char character = reading.text.charAt(at);
            if (symbol == Symbols.BREAK) {
                total += previous == Symbols.BREAK ? 0 : transition(previous, symbol);
            } else {
                int cost = transition(previous, symbol)
                        + (Symbols.isScript(symbol) ? costs.getOrDefault((int) character, RARE_IN_SCRIPT) : 0);
                boolean sameScript =
                        character >= 0x530 && character < 0x3000 && Math.abs(character - lastLetter) < 0x80;
                total += unicode ? Math.min(cost, sameScript ? SAME_SCRIPT : ANY_SCRIPT) : cost;
                lastLetter = character;
            }
            previous = symbol;
        }
        return total;
    }

    private int transition(char previous, char symbol) {
        Integer pair = costs.get(previous << 16 | symbol);
        // Logs in any language are full of ASCII.
        return pair != null
                ? pair
                : UNSEEN_PAIR
                        + costs.getOrDefault(
                                (int) symbol, symbol < 0x80 && !Symbols.isScript(symbol) ? 6 * BIT : FOREIGN_LETTER);
    }
}
