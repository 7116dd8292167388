package dev.bobbin.jobtype;

import io.quarkus.arc.All;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The job types that this service runs. */
@Singleton
public final class JobTypes {
    private final Map<String, JobType<?>> byName = new TreeMap<>();

    public JobTypes(@All List<JobType<?>> types) {
        types.forEach(type -> byName.put(type.name(), type));
    }

    public Optional<JobType<?>> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** In alphabetical order. */
    public List<String> names() {
        return List.copyOf(byName.keySet());
    }
}
