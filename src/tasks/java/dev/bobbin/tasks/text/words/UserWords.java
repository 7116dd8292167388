package dev.bobbin.tasks.text.words;

import dev.bobbin.tasks.text.charset.Utf8;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Cuts out a request's own words wherever they occur, the first and longest first, and passes on what lies between. */
final class UserWords implements Segmenter {
    private final Node root = new Node();
    private final Segmenter rest;

    UserWords(List<String> words, Segmenter rest) {
        this.rest = rest;
        for (String word : words) {
            Node node = root;
            for (int codePoint : word.codePoints().toArray()) {
                node = node.next.computeIfAbsent(codePoint, unseen -> new Node());
            }
            node.endsWord = true;
        }
    }

    @Override
    public void cut(byte[] text, int from, int to, Cuts cuts) throws IOException {
        int done = from;
        for (int at = from; at < to; ) {
            int end = at == from || mayCutAt(text, at) ? longestWord(text, at, to) : at;
            if (end == at) {
                at = Utf8.next(text, at);
            } else {
                rest.cut(text, done, at, cuts);
                cuts.word(at, end);
                at = end;
                done = end;
            }
        }
        rest.cut(text, done, to, cuts);
    }

    /** Returns its end, or {@code from} if none starts there. */
    private int longestWord(byte[] text, int from, int to) {
        int end = from;
        Node node = root;
        for (int at = from; at < to && node != null; ) {
            node = node.next.get(Utf8.characterAt(text, at));
            at = Utf8.next(text, at);
            if (node != null && node.endsWord && (at == to || mayCutAt(text, at))) {
                end = at;
            }
        }
        return end;
    }

    /** Not inside a word of a script that has spaces: AI芯片 is not in OpenAI芯片. */
    private static boolean mayCutAt(byte[] text, int at) {
        int traits = WordCharacters.traitsAt(text, Utf8.start(text, at - 1)) | WordCharacters.traitsAt(text, at);
        return (traits & (WordCharacters.HAN | WordCharacters.THAI)) != 0;
    }

    private static final class Node {
        private final Map<Integer, Node> next = new HashMap<>(2);
        private boolean endsWord;
    }
}
