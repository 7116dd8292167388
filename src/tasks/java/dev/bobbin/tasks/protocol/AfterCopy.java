package dev.bobbin.tasks.protocol;

/** What happens to a source once its copy is published. */
public enum AfterCopy {
    KEEP,
    DELETE,
    MOVE
}
