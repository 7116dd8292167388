package dev.bobbin.decide.jobs;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.TemplateRun;
import dev.bobbin.model.state.JobState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which active job must wait for which: by {@code after}, by sharing a {@code name}, and within a pipeline. */
final class Precedence {
    private final SetMultimap<JobId, JobId> dependents = LinkedHashMultimap.create();
    private final Map<String, NavigableMap<Long, JobId>> byName = new HashMap<>();

    private final SetMultimap<JobId, JobId> steps = LinkedHashMultimap.create();

    /** One link of a cycle. */
    record Link(JobId waiter, JobId awaited) {}

    void add(JobState job) {
        job.submission().pipeline().ifPresent(pipeline -> steps.put(pipeline, job.id()));
        job.dependencies().forEach(dependency -> dependents.put(dependency, job.id()));
        String name = nameOf(job);
        if (name != null) {
            byName.computeIfAbsent(name, unused -> new TreeMap<>()).put(job.sequence(), job.id());
        }
    }

    void remove(JobState job) {
        job.submission().pipeline().ifPresent(pipeline -> steps.remove(pipeline, job.id()));
        job.dependencies().forEach(dependency -> dependents.remove(dependency, job.id()));
        String name = nameOf(job);
        if (name != null) {
            byName.computeIfPresent(name, (unused, jobs) -> {
                jobs.remove(job.sequence());
                return jobs.isEmpty() ? null : jobs;
            });
        }
    }

    /** The active job of the same name that came just before this one. */
    Optional<JobId> namesakeBefore(JobState job) {
        return Optional.ofNullable(namesakes(job).lowerEntry(job.sequence())).map(Map.Entry::getValue);
    }

    /** The jobs that wait directly for this one. */
    List<JobId> followers(JobState job) {
        List<JobId> followers = new ArrayList<>(dependents.get(job.id()));
        Optional.ofNullable(namesakes(job).higherEntry(job.sequence()))
                .ifPresent(next -> followers.add(next.getValue()));
        return followers;
    }

    /** The steps of a pipeline that have not ended. */
    Set<JobId> stepsOf(JobId pipeline) {
        return steps.get(pipeline);
    }

    /** A cycle that the newcomers would close if they entered together. */
    Optional<Link> cycleAmong(List<JobState> newcomers, Function<JobId, Optional<JobState>> active) {
        if (newcomers.size() == 1) {
            JobState only = newcomers.get(0);
            return cycleThrough(only, active).map(other -> new Link(only.id(), other));
        }
        Map<JobId, JobState> byId = Maps.uniqueIndex(newcomers, JobState::id);
        Function<JobId, Optional<JobState>> all =
                id -> Optional.ofNullable(byId.get(id)).or(() -> active.apply(id));
        newcomers.forEach(this::add);
        Optional<Link> cycle = newcomers.stream()
                .flatMap(job -> cycleThrough(job, all).map(other -> new Link(job.id(), other)).stream())
                .findFirst();
        newcomers.forEach(this::remove);
        return cycle;
    }

    /**
     * A job that the newcomer would wait for and that already waits, however indirectly, for the newcomer. It searches
     * both ways in step and stops when either runs out, so a long chain costs little in whichever order it is sent.
     */
    Optional<JobId> cycleThrough(JobState newcomer, Function<JobId, Optional<JobState>> active) {
        Set<JobId> awaited = new HashSet<>(awaitedBy(newcomer, active));
        Search down = new Search(newcomer, this::heldUpBy, active);
        Search up = new Search(newcomer, job -> awaitedBy(job, active), active);
        while (!down.open.isEmpty() && (!up.open.isEmpty() || up.seen.contains(newcomer.id()))) {
            JobId reached = down.step();
            if (awaited.contains(reached)) {
                return Optional.of(reached);
            }
            if (!up.open.isEmpty()) {
                up.step();
            }
        }
        return Optional.empty();
    }

    /** What holds up a pipeline's start holds up its steps, and they hold up its end. */
    private List<JobId> heldUpBy(JobState job) {
        List<JobId> held = followers(job);
        List.copyOf(held).forEach(follower -> held.addAll(steps.get(follower)));
        job.submission().pipeline().ifPresent(held::add);
        return held;
    }

    private List<JobId> awaitedBy(JobState job, Function<JobId, Optional<JobState>> active) {
        List<JobId> awaited = awaitedAtTheStart(job);
        awaited.addAll(steps.get(job.id()));
        job.submission().pipeline().flatMap(active).ifPresent(pipeline -> awaited.addAll(awaitedAtTheStart(pipeline)));
        return awaited;
    }

    private List<JobId> awaitedAtTheStart(JobState job) {
        List<JobId> awaited = new ArrayList<>(job.dependencies());
        namesakeBefore(job).ifPresent(awaited::add);
        return awaited;
    }

    private static final class Search {
        final Deque<JobState> open = new ArrayDeque<>();
        final Set<JobId> seen = new HashSet<>();
        private final Function<JobState, List<JobId>> neighbours;
        private final Function<JobId, Optional<JobState>> active;

        Search(JobState start, Function<JobState, List<JobId>> neighbours, Function<JobId, Optional<JobState>> active) {
            this.neighbours = neighbours;
            this.active = active;
            open.push(start);
        }

        JobId step() {
            JobState job = open.pop();
            for (JobId id : neighbours.apply(job)) {
                if (seen.add(id)) {
                    active.apply(id).ifPresent(open::push);
                }
            }
            return job.id();
        }
    }

    private NavigableMap<Long, JobId> namesakes(JobState job) {
        String name = nameOf(job);
        return name == null
                ? Collections.emptyNavigableMap()
                : byName.getOrDefault(name, Collections.emptyNavigableMap());
    }

    /** Each tenant has names of its own. */
    private static @Nullable String nameOf(JobState job) {
        String name = job.submission().naming().name();
        return name == null
                        || !job.submission().run().map(TemplateRun::takesTurns).orElse(true)
                ? null
                : job.id().tenant() + "~" + name;
    }
}
