package dev.bobbin.tasks.wordcount;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.names.Selection;
import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.compression.WindowMemory;
import dev.bobbin.tasks.text.read.FileSink;
import dev.bobbin.tasks.text.read.InputFindings;
import dev.bobbin.tasks.text.read.OpenSection;
import dev.bobbin.tasks.text.read.TextFile;
import dev.bobbin.tasks.text.read.TextSink;
import dev.bobbin.tasks.text.read.Unpacker;
import dev.bobbin.tasks.text.words.TerminalEscapes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One thread's way from stored bytes to its table. */
final class SectionCounter implements FileSink, AutoCloseable {
    private final HeapTurns turns;
    private final InputFindings findings;
    private final Unpacker unpacker;
    private final WordRules rules;
    private final WordScanner scanner;
    private final @Nullable TerminalEscapes escapes;
    private final TextSink words;
    private @Nullable TextFile file;

    SectionCounter(CountSpec spec, WordTable table, HeapTurns turns, WindowMemory windows, InputFindings findings) {
        this.turns = turns;
        this.findings = findings;
        this.unpacker = new Unpacker(
                spec.charset,
                spec.preferredCharsets,
                new Selection(spec.include, spec.exclude),
                windows,
                this,
                findings);
        this.rules = new WordRules(spec, table);
        this.scanner = new WordScanner(spec, rules, () -> turns.admitGiantWord(windows));
        this.escapes = spec.tokenizer == Tokenizer.WHITESPACE ? null : new TerminalEscapes(scanner);
        this.words = escapes == null ? scanner : escapes;
    }

    void count(OpenSection open) throws IOException {
        turns.startSection();
        try {
            unpacker.read(open);
        } finally {
            turns.endSection();
        }
    }

    /** Completes the table. Returns the number of words that were too long. */
    long finishTable() throws IOException {
        return findings.hasUnreadable() ? 0 : rules.finish();
    }

    @Override
    public void start(TextFile next) {
        file = next;
    }

    @Override
    public void write(byte[] utf8, int from, int to) throws IOException {
        try {
            if (!findings.hasUnreadable()) {
                words.write(utf8, from, to);
            }
        } catch (WordScanner.WordTooLongException e) {
            throw tooLong(e);
        }
    }

    @Override
    public void finish() throws IOException {
        try {
            if (!findings.hasUnreadable()) {
                if (escapes != null) {
                    escapes.finish();
                }
                scanner.finish();
            }
        } catch (WordScanner.WordTooLongException e) {
            throw tooLong(e);
        }
    }

    @Override
    public void close() {
        rules.close();
    }

    private TaskException tooLong(Exception cause) {
        return requireNonNull(file)
                .unreadable(
                        "holds a word of more than " + (WordScanner.LONGEST_WORD_BYTES >> 20)
                                + " MiB. Leave it out, or use the words tokenizer, which skips runs over maxWordLength.",
                        cause);
    }
}
