package dev.bobbin.tasks.wordcount;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.analysis.cn.smart.hhmm.HHMMSegmenter;
import org.apache.lucene.analysis.cn.smart.hhmm.SegToken;

/** Cuts Chinese into words with Lucene's dictionary. No other class names Lucene, which only some jobs are given. */
final class ChineseSegmenter {
    /** The segmenter holds a graph of every way to cut its input. Real clauses are far shorter. */
    private static final int LONGEST_CLAUSE = 1024;

    interface Words {
        void add(String word) throws IOException;
    }

    private final HHMMSegmenter segmenter = new HHMMSegmenter();

    /** Each stretch of other letters and digits in the run stays one word. */
    void cut(String run, Words words) throws IOException {
        for (int start = 0, end = 0; start < run.length(); start = end) {
            boolean han = WordCharacters.isHan(run.codePointAt(start));
            while (end < run.length()
                    && WordCharacters.isHan(run.codePointAt(end)) == han
                    && !(han && end - start >= LONGEST_CLAUSE)) {
                end = run.offsetByCodePoints(end, 1);
            }
            if (han) {
                cutClause(run.substring(start, end), words);
            } else {
                words.add(run.substring(start, end));
            }
        }
    }

    private void cutClause(String clause, Words words) throws IOException {
        List<SegToken> tokens = segmenter.process(clause);
        // The first and the last mark the sentence's ends. Offsets give the text as written.
        for (SegToken token : tokens.subList(1, tokens.size() - 1)) {
            words.add(clause.substring(token.startOffset, token.endOffset));
        }
    }
}
