package dev.bobbin.model.request;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.schedule.Template;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an editor asks of a template. */
public sealed interface TemplateChange {
    JobId template();

    /**
     * Creates or replaces it.
     *
     * @param ifVersion the version that it must have, where 0 means that it must not exist
     * @param filled its request as its next run would send it, if that needs no parameter
     */
    record Put(
            Template draft,
            boolean pause,
            boolean dryRun,
            @Nullable Integer ifVersion,
            @Nullable JsonText filled,
            List<String> warnings)
            implements TemplateChange {
        @Override
        public JobId template() {
            return draft.id();
        }
    }

    record Pause(JobId template, @Nullable String reason) implements TemplateChange {}

    record Resume(JobId template) implements TemplateChange {}

    record Delete(JobId template) implements TemplateChange {}
}
