package dev.bobbin.tasks.text.words.chinese;

import java.util.Arrays;
import java.util.stream.IntStream;

/** What each known word costs, and each character in each role that it can play in an unknown word. */
final class ChineseModel {
    static final int ALONE = 0;
    static final int SURNAME = 1;
    static final int FIRST_OF_GIVEN_NAME = 2;
    static final int LAST_OF_GIVEN_NAME = 3;
    static final int WHOLE_GIVEN_NAME = 4;
    static final int IN_FOREIGN_NAME = 5;
    static final int STARTS_WORD = 6;
    static final int ENDS_WORD = 7;
    static final int NUMERAL = 8;
    static final int LONGEST_FOREIGN_NAME = 10;

    private static final int ROLES = 9;
    private static final String NUMERALS = "〇零一二两三四五六七八九十百千万亿";
    private static final String DOUBLE_SURNAMES = "欧阳 司马 诸葛 上官 司徒 夏侯 皇甫 公孙 慕容 令狐 尉迟 长孙 宇文 呼延 端木 南宫 独孤 轩辕";
    private static final double SHARE_OF_A_DOUBLE_SURNAME = 0.001;

    final WordTrie words = new WordTrie();
    final char[] simplified;
    final int doubleSurname = Costs.of(SHARE_OF_A_DOUBLE_SURNAME);
    final int[] foreignNameOfLength = new int[LONGEST_FOREIGN_NAME + 1];

    private final short[] costs = new short[ROLES << 16];

    /** Built when the first Chinese is met, and then shared by all threads and jobs. */
    static ChineseModel get() {
        return Shared.MODEL;
    }

    private ChineseModel(Lexicon lexicon) {
        simplified = lexicon.simplified;
        addWords(lexicon);
        addChineseNames();
        addForeignNames(lexicon);
        int[] numerals = newTally();
        NUMERALS.chars().forEach(numeral -> numerals[numeral]++);
        setCosts(NUMERAL, numerals, 0);
    }

    int cost(char character, int role) {
        return costs[character * ROLES + role];
    }

    private void addWords(Lexicon lexicon) {
        double total = lexicon.frequencies.values().stream()
                .mapToInt(Integer::intValue)
                .sum();
        int[] alone = newTally();
        int[] starts = newTally();
        int[] ends = newTally();
        lexicon.frequencies.forEach((word, frequency) -> {
            if (word.length() == 1) {
                alone[word.charAt(0)] = frequency;
                return;
            }
            words.add(
                    word,
                    Costs.of(frequency / total),
                    lexicon.isLooseCompound(word, frequency) ? WordTrie.HAS_SUFFIX : 0);
            if (word.length() <= 3) {
                starts[word.charAt(0)]++;
                ends[word.charAt(word.length() - 1)]++;
            }
        });
        // What was never seen counts as seen half a time.
        setCosts(ALONE, alone, 0.5, total);
        setCosts(STARTS_WORD, starts, 0.5);
        setCosts(ENDS_WORD, ends, 0.5);
    }

    /** HanLP's first four tags for the parts of names are these roles, in this order. */
    private void addChineseNames() {
        int[][] tallies = {newTally(), newTally(), newTally(), newTally()};
        HanLpFile.roles("person/nr.txt.bin", (word, counts) -> {
            for (int tag = 0; tag < tallies.length && word.length() == 1; tag++) {
                tallies[tag][simplified[word.charAt(0)]] += counts.between(tag, tag);
            }
        });
        for (int tag = 0; tag < tallies.length; tag++) {
            setCosts(SURNAME + tag, tallies[tag], 0);
        }
        for (String surname : DOUBLE_SURNAMES.split(" ", -1)) {
            words.add(surname, Costs.NEVER, WordTrie.SURNAME);
        }
    }

    private void addForeignNames(Lexicon lexicon) {
        int[] characters = newTally();
        int[] lengths = new int[foreignNameOfLength.length];
        HanLpFile.list("person/nrf.txt.trie.dat", name -> {
            if (name.length() > 1 && name.length() < lengths.length) {
                lengths[name.length()]++;
                lexicon.simplify(name).chars().forEach(character -> characters[character]++);
            }
        });
        setCosts(IN_FOREIGN_NAME, characters, 0);
        double names = IntStream.of(lengths).sum();
        Arrays.setAll(foreignNameOfLength, length -> Costs.of(lengths[length] / names));
    }

    private void setCosts(int role, int[] tally, double unseen) {
        setCosts(role, tally, unseen, IntStream.of(tally).sum());
    }

    private void setCosts(int role, int[] tally, double unseen, double total) {
        int ofUnseen = Costs.of(unseen / total);
        for (int character = 0; character < tally.length; character++) {
            costs[character * ROLES + role] =
                    (short) (tally[character] == 0 ? ofUnseen : Costs.of(tally[character] / total));
        }
    }

    private static int[] newTally() {
        return new int[Character.MAX_VALUE + 1];
    }

    private static final class Shared {
        static final ChineseModel MODEL = new ChineseModel(new Lexicon());
    }
}
