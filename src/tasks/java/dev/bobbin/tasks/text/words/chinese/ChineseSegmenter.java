package dev.bobbin.tasks.text.words.chinese;

import static dev.bobbin.tasks.text.words.chinese.ChineseModel.ALONE;
import static dev.bobbin.tasks.text.words.chinese.ChineseModel.ENDS_WORD;
import static dev.bobbin.tasks.text.words.chinese.ChineseModel.FIRST_OF_GIVEN_NAME;
import static dev.bobbin.tasks.text.words.chinese.ChineseModel.IN_FOREIGN_NAME;
import static dev.bobbin.tasks.text.words.chinese.ChineseModel.LAST_OF_GIVEN_NAME;
import static dev.bobbin.tasks.text.words.chinese.ChineseModel.LONGEST_FOREIGN_NAME;
import static dev.bobbin.tasks.text.words.chinese.ChineseModel.NUMERAL;
import static dev.bobbin.tasks.text.words.chinese.ChineseModel.STARTS_WORD;
import static dev.bobbin.tasks.text.words.chinese.ChineseModel.SURNAME;
import static dev.bobbin.tasks.text.words.chinese.ChineseModel.WHOLE_GIVEN_NAME;

import dev.bobbin.tasks.text.charset.Utf8;
import dev.bobbin.tasks.text.words.Segmenter;
import java.io.IOException;
import java.util.Arrays;

/**
 * Cuts a clause of ideographs into its likeliest words. Each word is one of the dictionary's, a Chinese or a foreign
 * name, a number, or a new word of two characters.
 */
public final class ChineseSegmenter implements Segmenter {
    // The share of all words that each kind of unknown word is taken to have.
    private static final int NAME_OF_TWO = Costs.of(0.01 / 3);
    private static final int NAME_OF_THREE = Costs.of(0.01 * 2 / 3);
    private static final int FOREIGN_NAME = Costs.of(0.003);
    private static final int NUMBER = Costs.of(0.01);
    private static final int NEW_WORD = Costs.of(0.02);

    private static final int LONGEST_NUMBER = 16;
    /** Readings may look this far past the clause's end, where no character plays any role. */
    private static final int OVERRUN = 4;

    private static final int CUT_SUFFIX = 0x80;

    private char[] clause = new char[0];
    private int[] offsets = new int[0];
    /** For each place, the cost of the best reading up to it and, in the low byte, how its last word is made. */
    private long[] best = new long[0];

    @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the loads that feed it.
    private long fetched;

    @Override
    public void cut(byte[] text, int from, int to, Cuts cuts) throws IOException {
        ChineseModel model = ChineseModel.get();
        int length = load(model, text, from, to);
        // A loop of independent loads lets the processor overlap their cache misses.
        for (int at = 0; at < length - 1; at++) {
            fetched += model.words.fetch(WordTrie.root(clause[at]), clause[at + 1]);
        }
        for (int at = 0; at < length; at++) {
            offerWordsAt(at, model);
        }
        for (int end = length; end > 0; ) {
            int start = end - (int) (best[end] & (CUT_SUFFIX - 1));
            if ((best[end] & CUT_SUFFIX) != 0) {
                cuts.word(offsets[end - 1], offsets[end]);
                end--;
            }
            cuts.word(offsets[start], offsets[end]);
            end = start;
        }
    }

    private int load(ChineseModel model, byte[] text, int from, int to) {
        if (clause.length < to - from + OVERRUN) {
            clause = new char[to - from + OVERRUN];
            offsets = new int[clause.length];
            best = new long[clause.length];
        }
        int length = 0;
        for (int at = from; at < to; at = Utf8.next(text, at)) {
            int codePoint = Utf8.codePointAt(text, at);
            offsets[length] = at;
            clause[length++] = codePoint <= Character.MAX_VALUE ? model.simplified[codePoint] : Character.MAX_VALUE;
            best[length] = Long.MAX_VALUE;
        }
        offsets[length] = to;
        Arrays.fill(clause, length, length + OVERRUN, '\0');
        return length;
    }

    private void offerWordsAt(int start, ChineseModel model) {
        char first = clause[start];
        offer(start, 1, model.cost(first, ALONE), 0);
        offer(start, 2, NEW_WORD + model.cost(first, STARTS_WORD) + model.cost(clause[start + 1], ENDS_WORD), 0);
        offerNames(start, 1, model.cost(first, SURNAME), model);
        offerKnownWords(start, model);
        int cost = FOREIGN_NAME + model.cost(first, IN_FOREIGN_NAME);
        for (int length = 2; cost < Costs.NEVER && length <= LONGEST_FOREIGN_NAME; length++) {
            cost += model.cost(clause[start + length - 1], IN_FOREIGN_NAME);
            offer(start, length, cost + model.foreignNameOfLength[length], 0);
        }
        cost = NUMBER + (first == '第' ? model.cost('一', NUMERAL) : model.cost(first, NUMERAL));
        for (int length = 2; cost < Costs.NEVER && length <= LONGEST_NUMBER; length++) {
            cost += model.cost(clause[start + length - 1], NUMERAL);
            offer(start, length, cost, 0);
        }
    }

    private void offerKnownWords(int start, ChineseModel model) {
        int node = WordTrie.root(clause[start]);
        for (int length = 2, value = WordTrie.GOES_ON; (value & WordTrie.GOES_ON) != 0; length++) {
            node = model.words.next(node, clause[start + length - 1]);
            if (node == WordTrie.ABSENT) {
                return;
            }
            value = model.words.value(node);
            offer(start, length, WordTrie.cost(value), (value & WordTrie.HAS_SUFFIX) == 0 ? 0 : CUT_SUFFIX);
            if ((value & WordTrie.SURNAME) != 0) {
                offerNames(start, length, model.doubleSurname, model);
            }
        }
    }

    private void offerNames(int start, int surnameLength, int surname, ChineseModel model) {
        char given = clause[start + surnameLength];
        offer(start, surnameLength + 1, NAME_OF_TWO + surname + model.cost(given, WHOLE_GIVEN_NAME), 0);
        int twoGiven = model.cost(given, FIRST_OF_GIVEN_NAME)
                + model.cost(clause[start + surnameLength + 1], LAST_OF_GIVEN_NAME);
        offer(start, surnameLength + 2, NAME_OF_THREE + surname + twoGiven, 0);
    }

    /** A word that costs {@link Costs#NEVER} loses to its characters, so it needs no test. */
    private void offer(int start, int length, int cost, int flags) {
        long reading = (best[start] & ~0xFFL) + ((long) cost << 8 | flags | length);
        best[start + length] = Math.min(best[start + length], reading);
    }
}
