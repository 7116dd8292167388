package dev.bobbin.tasks.protocol;

import java.net.URI;

/** A user's file in the cluster's cache, and the name under which a driver and its tasks find it. */
public final class Artifact {
    /** What the request gave the file as. */
    public enum Kind {
        JAR,
        LIBRARY,
        /** Python's: a file, or an archive that stays packed. */
        MODULE,
        FILE,
        ARCHIVE,
        /** An archive that may hold no code: its name puts it on the class path, and its source is not trusted. */
        DATA_ARCHIVE;

        public boolean isArchive() {
            return this == ARCHIVE || this == DATA_ARCHIVE;
        }
    }

    private final Kind kind;
    private final String name;
    private final URI cached;

    /** Neither the name nor the URI may hold a space, or anything that a Hadoop configuration would read. */
    public Artifact(Kind kind, String name, URI cached) {
        this.kind = kind;
        this.name = name;
        this.cached = cached;
    }

    static Artifact parse(String text) {
        String[] parts = text.split(" ", 3);
        return new Artifact(Kind.valueOf(parts[0]), parts[1], URI.create(parts[2]));
    }

    /** Its name in the launcher's own container, where it must not pass for a jar or a configuration file. */
    public static String launcherName(int index) {
        return "user-file-" + index;
    }

    public Kind kind() {
        return kind;
    }

    public String name() {
        return name;
    }

    public URI cached() {
        return cached;
    }

    /** As Hadoop's distributed cache takes it. */
    public URI linkedAs(String link) {
        return URI.create(cached + "#" + link);
    }

    @Override
    public String toString() {
        return kind + " " + name + " " + cached;
    }
}
