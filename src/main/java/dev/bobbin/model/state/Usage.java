package dev.bobbin.model.state;

/** What YARN has given to applications' containers, as size times duration. */
public record Usage(long vcoreSeconds, long memoryMbSeconds) {
    public static final Usage NONE = new Usage(0, 0);

    public Usage plus(Usage other) {
        return new Usage(vcoreSeconds + other.vcoreSeconds, memoryMbSeconds + other.memoryMbSeconds);
    }
}
