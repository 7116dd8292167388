package dev.bobbin.model.request;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The types of request that the dispatcher carries out by itself, with no engine. */
public final class RequestTypes {
    public static final String PIPELINE = "pipeline";
    public static final String TEMPLATE = "template";
    public static final String RUN = "run";
    public static final String BACKFILL = "backfill";
    public static final String PAUSE = "pause";
    public static final String RESUME = "resume";
    public static final String DELETE_TEMPLATE = "delete-template";

    public static final List<String> ALL = List.of(PIPELINE, TEMPLATE, RUN, BACKFILL, PAUSE, RESUME, DELETE_TEMPLATE);

    private static final Set<String> EDITS = Set.of(TEMPLATE, PAUSE, RESUME, DELETE_TEMPLATE);

    private RequestTypes() {}

    /** Whether a job of this type takes a slot and runs on an engine. */
    public static boolean runsWork(@Nullable String type) {
        return type == null || !ALL.contains(type);
    }

    public static boolean changesATemplate(@Nullable String type) {
        return type != null && EDITS.contains(type);
    }
}
