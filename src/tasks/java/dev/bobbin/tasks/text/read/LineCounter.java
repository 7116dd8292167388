package dev.bobbin.tasks.text.read;

/** Counts lines as Hadoop does: CR, LF and CRLF each end one, and the last needs no ending. */
public final class LineCounter {
    private long endings;
    private boolean afterReturn;
    private boolean open;

    void add(byte[] bytes, int from, int to) {
        if (from == to) {
            return;
        }
        ByteView view = new ByteView(bytes);
        long count = 0;
        long carried = afterReturn ? 0x80 : 0;
        int at = from;
        for (; at < to - 31; at += 32) {
            // One count in each lane, all added up by a single multiplication.
            long ends = 0;
            for (int part = 0; part < 32; part += 8) {
                long lanes = view.getLong(at + part);
                long returns = Lanes.equalTo(lanes, '\r');
                ends += (returns | (Lanes.equalTo(lanes, '\n') & ~(returns << 8 | carried))) >>> 7;
                carried = returns >>> 56;
            }
            count += (ends * 0x0101010101010101L) >>> 56;
        }
        afterReturn = carried != 0;
        for (; at < to; at++) {
            if (bytes[at] == '\r' || (bytes[at] == '\n' && !afterReturn)) {
                count++;
            }
            afterReturn = bytes[at] == '\r';
        }
        endings += count;
        open = !isEnding(bytes[to - 1]);
    }

    long lines() {
        return endings + (open ? 1 : 0);
    }

    public static boolean isEnding(byte b) {
        return b == '\n' || b == '\r';
    }
}
