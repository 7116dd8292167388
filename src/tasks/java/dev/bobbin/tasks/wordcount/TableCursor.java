package dev.bobbin.tasks.wordcount;

/** The words that were taken out of a table, in no particular order. */
final class TableCursor extends WordCursor {
    private final WordRecords records;
    private int position;
    private int reference;

    TableCursor(WordRecords records) {
        this.records = records;
    }

    WordCursor sorted() {
        return new SortedCursor(records);
    }

    @Override
    boolean next() {
        if (position == records.size()) {
            return false;
        }
        position++;
        records.load(reference, this);
        reference = records.after(reference);
        return true;
    }
}
