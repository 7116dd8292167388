package dev.bobbin.decide.jobs;

import dev.bobbin.model.JsonText;

/** Says, without any I/O, whether a request repeats one that was accepted under the same id, perhaps by an earlier release. */
public interface Repeats {
    boolean isRepeat(String tenant, JsonText first, JsonText again);
}
