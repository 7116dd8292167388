package dev.bobbin.tasks.text.read;

import dev.bobbin.tasks.protocol.TaskException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.TreeMap;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** The files that fail a job, gathered for one message. */
final class UnreadableFiles {
    private static final int MOST_KEPT = 1000;
    /** A job's message is cut a little later. */
    private static final int ROOM = 3700;

    private static final int LONGEST_REASON = 1000;

    /** Each message, by the name of the file or member that was being read. */
    private final TreeMap<String, String> messages = new TreeMap<>();

    /** For the job's logs. It does not pass through a shuffle. */
    private @Nullable TaskException firstFault;

    void add(String name, TaskException fault) {
        firstFault = firstFault == null ? fault : firstFault;
        add(name, String.valueOf(fault.getMessage()));
    }

    private void add(String name, String message) {
        messages.putIfAbsent(shortened(name), shortened(message));
        if (messages.size() > MOST_KEPT) {
            messages.pollLastEntry();
        }
    }

    void failIfAny() throws TaskException {
        if (messages.isEmpty()) {
            return;
        }
        String all = String.join("\n", messages.values());
        String count = (messages.size() == MOST_KEPT ? "At least " : "") + messages.size();
        String message = messages.size() == 1
                ? all
                : count + " files cannot be read.\n" + (all.length() <= ROOM ? all : brief());
        throw new TaskException(TextFile.UNREADABLE, message, new IOException(all, firstFault));
    }

    /** The first one's reason, and the others' names, without the folder that all of them are in. */
    private String brief() {
        String first = messages.firstKey();
        int folder = first.lastIndexOf('/') + 1;
        while (!messages.lastKey().startsWith(first.substring(0, folder))) {
            folder = first.lastIndexOf('/', folder - 2) + 1;
        }
        StringBuilder text = new StringBuilder(messages.firstEntry().getValue())
                .append("\nThe others")
                .append(folder == 0 ? "" : " in " + first.substring(0, folder))
                .append(" are ");
        int left = messages.size() - 1;
        for (String name : messages.tailMap(first, false).keySet()) {
            if (text.length() + name.length() - folder > ROOM) {
                return text + "and " + left + " more.";
            }
            text.append(name, folder, name.length()).append(--left > 0 ? ", " : ".");
        }
        return text.toString();
    }

    void write(DataOutput out) throws IOException {
        WritableUtils.writeStringArray(out, messages.keySet().toArray(new String[0]));
        WritableUtils.writeStringArray(out, messages.values().toArray(new String[0]));
    }

    void addFrom(DataInput in) throws IOException {
        String[] names = WritableUtils.readStringArray(in);
        String[] reasons = WritableUtils.readStringArray(in);
        for (int at = 0; at < names.length; at++) {
            add(names[at], reasons[at]);
        }
    }

    /** A member's name can be of any length, and a message ends with its reason. */
    private static String shortened(String text) {
        return text.length() <= LONGEST_REASON
                ? text
                : text.substring(0, LONGEST_REASON / 2) + "…" + text.substring(text.length() - LONGEST_REASON / 2 + 1);
    }
}
