package dev.bobbin.jobtype;

import dev.bobbin.model.request.EngineKind;

/**
 * What the engine of an attempt offers its tasks.
 *
 * @param seesServiceDisk whether tasks can read and write the service's own disk
 * @param hasContainers whether tasks get memory and cores of their own, or else share the service's
 */
public record Capabilities(boolean seesServiceDisk, boolean hasContainers) {
    static Capabilities of(EngineKind engine) {
        return switch (engine) {
            case YARN -> new Capabilities(false, true);
            case LOCAL -> new Capabilities(true, false);
            case AUTO -> throw new IllegalArgumentException("An attempt has one engine");
        };
    }
}
