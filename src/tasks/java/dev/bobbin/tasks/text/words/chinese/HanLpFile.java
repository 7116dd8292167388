package dev.bobbin.tasks.text.words.chinese;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.apache.commons.io.IOUtils;

/**
 * One of the dictionaries in HanLP's jar: a table of entries, then a double-array trie of their words. HanLP's own
 * classes are not used, because they take their paths from the node's environment and class path.
 */
final class HanLpFile {
    /** How often a word was seen with each tag, which is a part of speech or a role in a name. */
    static final class Counts {
        private final IntBuffer file;
        private final int at;

        private Counts(IntBuffer file, int at) {
            this.file = file;
            this.at = at;
        }

        int total() {
            return between(0, Integer.MAX_VALUE);
        }

        int between(int firstTag, int lastTag) {
            int count = 0;
            for (int pair = at + 1; pair < at + 1 + 2 * file.get(at); pair += 2) {
                count += file.get(pair) >= firstTag && file.get(pair) <= lastTag ? file.get(pair + 1) : 0;
            }
            return count;
        }
    }

    private static final String FOLDER = "/data/dictionary/";

    private HanLpFile() {}

    static void words(String name, BiConsumer<String, Counts> each) {
        entries(name, 1, each);
    }

    static void roles(String name, BiConsumer<String, Counts> each) {
        entries(name, 0, each);
    }

    static void list(String name, Consumer<String> each) {
        IntBuffer file = ByteBuffer.wrap(bytes(name)).asIntBuffer();
        forEachWord(file, (word, index) -> each.accept(word));
    }

    static String text(String name) {
        return new String(bytes(name), UTF_8);
    }

    private static void entries(String name, int totalsPerEntry, BiConsumer<String, Counts> each) {
        ByteBuffer bytes = ByteBuffer.wrap(bytes(name));
        int size = bytes.getInt();
        if (size < 0) {
            // The names of the file's own tags come first.
            for (int tag = size; tag < 0; tag++) {
                for (int left = bytes.getInt(); left > 0; left--) {
                    bytes.getChar();
                }
            }
            size = bytes.getInt();
        }
        IntBuffer file = bytes.asIntBuffer();
        int[] starts = new int[size];
        int at = 0;
        for (int entry = 0; entry < size; entry++) {
            starts[entry] = at + totalsPerEntry;
            at = starts[entry] + 1 + 2 * file.get(starts[entry]);
        }
        IntBuffer trie = file.duplicate();
        ((java.nio.Buffer) trie).position(at);
        forEachWord(trie, (word, index) -> each.accept(word, new Counts(file, starts[index])));
    }

    /** Each cell is a base and a check. The check is its parent's base, and a negative base ends a word. */
    private static void forEachWord(IntBuffer trie, ObjIntConsumer<String> each) {
        int size = trie.get();
        int[] cells = new int[2 * size];
        trie.get(cells);
        int[] owners = new int[size];
        for (int cell = 0; cell < size; cell++) {
            if (cells[2 * cell] > 0) {
                owners[cells[2 * cell]] = cell;
            }
        }
        char[] word = new char[256];
        for (int leaf = 0; leaf < size; leaf++) {
            if (cells[2 * leaf] < 0) {
                int start = word.length;
                for (int cell = owners[cells[2 * leaf + 1]]; cell != 0; cell = owners[cells[2 * cell + 1]]) {
                    word[--start] = (char) (cell - cells[2 * cell + 1] - 1);
                }
                each.accept(new String(word, start, word.length - start), -cells[2 * leaf] - 1);
            }
        }
    }

    private static byte[] bytes(String name) {
        try {
            return IOUtils.toByteArray(requireNonNull(HanLpFile.class.getResource(FOLDER + name), name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
