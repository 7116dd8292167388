package dev.bobbin.tasks.text.words;

import dev.bobbin.tasks.text.read.ByteView;
import dev.bobbin.tasks.text.read.Lanes;
import dev.bobbin.tasks.text.read.LineCounter;
import dev.bobbin.tasks.text.read.TextSink;
import java.io.IOException;

/**
 * Takes a terminal's escape sequences (ECMA-48) out of text. Those that only style it vanish, since grep colours
 * parts of words. Those that move the cursor become a space. What is no whole sequence is left as it is.
 */
public final class TerminalEscapes implements TextSink {
    private static final byte ESCAPE = 0x1B;
    private static final byte BELL = 0x07;
    private static final byte[] SPACE = {' '};
    /** Room for a hyperlink's address. */
    private static final int LONGEST = 4096;

    private enum Step {
        GOES_ON,
        STYLED,
        MOVED,
        BROKEN
    }

    private final TextSink sink;
    private final byte[] open = new byte[LONGEST];
    private int size;

    public TerminalEscapes(TextSink sink) {
        this.sink = sink;
    }

    @Override
    public void write(byte[] utf8, int from, int to) throws IOException {
        ByteView view = new ByteView(utf8);
        for (int at = from; at < to; ) {
            if (size > 0) {
                at += take(utf8[at]) ? 1 : 0;
                continue;
            }
            int escape = nextEscape(view, at, to);
            sink.write(utf8, at, escape);
            if (escape < to) {
                open[size++] = ESCAPE;
            }
            at = escape + 1;
        }
    }

    /** Ends the text. */
    public void finish() throws IOException {
        sink.write(open, 0, size);
        size = 0;
    }

    /** Returns whether the byte belongs to the open sequence. */
    private boolean take(byte next) throws IOException {
        Step step = size == LONGEST ? Step.BROKEN : step(next);
        if (step == Step.GOES_ON) {
            open[size++] = next;
        } else if (step == Step.BROKEN) {
            // An escape that did not end a title may start another sequence.
            int kept = size > 1 && open[size - 1] == ESCAPE ? 1 : 0;
            sink.write(open, 0, size - kept);
            size = kept;
        } else {
            sink.write(SPACE, 0, step == Step.MOVED ? 1 : 0);
            size = 0;
        }
        return step != Step.BROKEN;
    }

    private Step step(byte next) {
        if (size == 1) {
            return "[]()".indexOf(next) >= 0 ? Step.GOES_ON : "78Mc".indexOf(next) >= 0 ? Step.MOVED : Step.BROKEN;
        }
        if (open[1] == '[') {
            return inControlSequence(next);
        }
        if (open[1] == ']') {
            return inTitleOrLink(next);
        }
        // A choice of character set, as in the ESC ( B with which tput resets colours.
        return next >= '0' && next <= '~' ? Step.STYLED : Step.BROKEN;
    }

    private static Step inControlSequence(byte next) {
        if (next >= '!' && next <= '?') {
            return Step.GOES_ON;
        }
        return next == 'm' || next == 'K' ? Step.STYLED : next >= '@' && next <= '~' ? Step.MOVED : Step.BROKEN;
    }

    private Step inTitleOrLink(byte next) {
        if (open[size - 1] == ESCAPE) {
            return next == '\\' ? Step.STYLED : Step.BROKEN;
        }
        return next == BELL ? Step.STYLED : LineCounter.isEnding(next) ? Step.BROKEN : Step.GOES_ON;
    }

    private static int nextEscape(ByteView view, int from, int to) {
        int at = from;
        for (; at < to - 32; at += 32) {
            long found = Lanes.anyEqualTo(view.getLong(at), ESCAPE)
                    | Lanes.anyEqualTo(view.getLong(at + 8), ESCAPE)
                    | Lanes.anyEqualTo(view.getLong(at + 16), ESCAPE)
                    | Lanes.anyEqualTo(view.getLong(at + 24), ESCAPE);
            if ((found & Lanes.TOP_BITS) != 0) {
                break;
            }
        }
        while (at < to && view.bytes[at] != ESCAPE) {
            at++;
        }
        return at;
    }
}
