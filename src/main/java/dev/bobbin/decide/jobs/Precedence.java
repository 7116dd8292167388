package dev.bobbin.decide.jobs;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bobbin.model.JobId;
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

/** Which active job must wait for which: by {@code after}, and by sharing a {@code name}. */
final class Precedence {
    private final SetMultimap<JobId, JobId> dependents = LinkedHashMultimap.create();
    private final Map<String, NavigableMap<Long, JobId>> byName = new HashMap<>();

    void add(JobState job) {
        job.dependencies().forEach(dependency -> dependents.put(dependency, job.id()));
        String name = nameOf(job);
        if (name != null) {
            byName.computeIfAbsent(name, unused -> new TreeMap<>()).put(job.sequence(), job.id());
        }
    }

    void remove(JobState job) {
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

    /** A job that the newcomer would wait for and that already waits, however indirectly, for the newcomer. */
    Optional<JobId> cycleThrough(JobState newcomer, Function<JobId, Optional<JobState>> active) {
        Set<JobId> awaited = new HashSet<>(newcomer.dependencies());
        namesakeBefore(newcomer).ifPresent(awaited::add);
        Set<JobId> seen = new HashSet<>();
        Deque<JobState> open = new ArrayDeque<>(List.of(newcomer));
        while (!open.isEmpty()) {
            JobState job = open.pop();
            if (awaited.contains(job.id())) {
                return Optional.of(job.id());
            }
            followers(job).stream()
                    .filter(seen::add)
                    .forEach(id -> active.apply(id).ifPresent(open::push));
        }
        return Optional.empty();
    }

    private NavigableMap<Long, JobId> namesakes(JobState job) {
        String name = nameOf(job);
        return name == null
                ? Collections.emptyNavigableMap()
                : byName.getOrDefault(name, Collections.emptyNavigableMap());
    }

    /** Each tenant has names of its own. */
    private static @Nullable String nameOf(JobState job) {
        String name = job.request().name();
        return name == null ? null : job.id().tenant() + "~" + name;
    }
}
