package dev.bobbin.rest;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.bobbin.access.Caller;
import dev.bobbin.admission.QueryParameters;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.result.TemplateView;
import dev.bobbin.model.schedule.Moments;
import dev.bobbin.model.schedule.RunHistory;
import dev.bobbin.model.schedule.Template;
import dev.bobbin.model.state.RecordKind;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers questions about templates from this replica's view of the ledger. */
@Singleton
final class TemplateLookups {
    private static final int MAX_COUNT = 1_000;
    private static final int MAX_PAGE = 1_000;
    private static final long MAX_PAGE_BYTES = 4 << 20;

    /** A page of templates, in order of their names. */
    record TemplatePage(
            List<TemplateView> templates,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String nextCursor) {}

    private final LedgerView view;
    private final Lookups jobs;

    TemplateLookups(LedgerView view, Lookups jobs) {
        this.view = view;
        this.jobs = jobs;
    }

    /** Another tenant's template is refused just as a missing one is. */
    static String tenantOf(Caller caller, String name) {
        if (JobId.tenantNamedBy(name).filter(tenant -> !caller.sees(tenant)).isPresent()) {
            throw new JobException(Template.notFound(name));
        }
        return caller.tenantOf(name);
    }

    TemplateView one(Caller caller, String name, Map<String, List<String>> parameters) {
        QueryParameters query = new QueryParameters(parameters, List.of("after", "count"));
        String tenant = tenantOf(caller, name);
        // The change that the caller has just made may have gone through another replica.
        jobs.catchUp();
        Template template = Optional.of(name)
                .filter(JobId::isValid)
                .flatMap(valid -> view.find(
                        RecordKind.TEMPLATE, new JobId(valid).within(tenant).value()))
                .orElseThrow(() -> new JobException(Template.notFound(name)));
        Instant now = Instant.now();
        Instant after = query.first("after")
                .map(text -> Moments.first("after", text, template.zone()))
                .orElse(now);
        return viewOf(
                template,
                RunHistory.MAX_ENTRIES,
                now,
                after,
                query.count("count", TemplateView.USUAL_COUNT, MAX_COUNT));
    }

    TemplatePage list(Caller caller, Map<String, List<String>> parameters) {
        QueryParameters query = new QueryParameters(parameters, List.of("search", "limit", "cursor"));
        int limit = query.count("limit", MAX_PAGE, MAX_PAGE);
        String cursor = query.first("cursor").orElse("");
        String search = query.first("search").orElse("").strip().toLowerCase(Locale.ROOT);
        jobs.catchUp();
        Instant now = Instant.now();
        List<TemplateView> page = new ArrayList<>();
        long bytes = 0;
        String last = null;
        for (Template template : view.all(RecordKind.TEMPLATE).values()) {
            String id = template.id().value();
            if (id.compareTo(cursor) > 0
                    && caller.sees(template.id().tenant())
                    && id.toLowerCase(Locale.ROOT).contains(search)) {
                if (page.size() == limit || bytes > MAX_PAGE_BYTES) {
                    return new TemplatePage(page, last);
                }
                page.add(viewOf(template, TemplateView.FEW_SKIPS, now, now, TemplateView.USUAL_COUNT));
                bytes += template.heapBytes();
                last = id;
            }
        }
        return new TemplatePage(page, null);
    }

    private TemplateView viewOf(Template template, int skips, Instant now, Instant after, int count) {
        String key = template.id().value();
        RunHistory history = view.find(RecordKind.HISTORY, key).orElse(RunHistory.EMPTY);
        return TemplateView.of(template, view.find(RecordKind.SCHEDULE, key), history.latest(skips), now, after, count);
    }
}
