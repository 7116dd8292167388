package dev.bobbin.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.bobbin.cluster.security.SecretFile;
import jakarta.inject.Singleton;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The static tokens as they are now. One whose file has become unusable opens nothing, and the others go on working. */
@Singleton
public final class Tokens {
    private static final Logger LOG = Logger.getLogger(Tokens.class);
    private static final String BEARER = "Bearer ";
    private static final int MIN_LENGTH = 16;
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);

    /** {@code name} is null for the management port's token. */
    private record Source(@Nullable String name, String setting, Optional<String> token, Optional<String> file) {
        String settingInUse() {
            return file.isPresent() ? setting + "-file" : setting;
        }
    }

    /** By hash, so that the time a lookup takes says nothing of a token. */
    private record Reading(Map<HashCode, Source> sources, List<String> problems) {}

    private final List<Source> sources = new ArrayList<>();
    private final Supplier<Reading> current = Suppliers.memoizeWithExpiration(this::readAndWarn, FRESH_FOR);
    private List<String> warnedOf = List.of();

    Tokens(AuthSettings auth, ManagementSettings management) {
        new TreeMap<>(auth.tokens())
                .forEach((name, holder) -> sources.add(
                        new Source(name, "bobbin.auth.tokens." + name + ".token", holder.token(), holder.tokenFile())));
        sources.add(new Source(null, "bobbin.management.token", management.token(), management.tokenFile()));
    }

    /** The name of whoever holds the token in an {@code Authorization} header. */
    Optional<String> holderOf(String header) {
        return sourceOf(header).map(Source::name);
    }

    public boolean opensManagement(String header) {
        return sourceOf(header).filter(source -> source.name == null).isPresent();
    }

    /** Each with its remedy. */
    List<String> problems() {
        return read().problems;
    }

    private Optional<Source> sourceOf(String header) {
        return header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? Optional.ofNullable(current.get().sources.get(hash(header.substring(BEARER.length()))))
                : Optional.empty();
    }

    private Reading readAndWarn() {
        Reading reading = read();
        reading.problems.stream().filter(problem -> !warnedOf.contains(problem)).forEach(LOG::warn);
        warnedOf = reading.problems;
        return reading;
    }

    private Reading read() {
        Map<HashCode, Source> byHash = new HashMap<>();
        List<HashCode> shared = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Source source : sources) {
            tokenOf(source, problems).ifPresent(token -> {
                String remedy = " Make one with `openssl rand -hex 32`.";
                if (token.strip().length() < MIN_LENGTH) {
                    problems.add("The token in " + source.settingInUse() + " must have at least " + MIN_LENGTH
                            + " characters." + remedy);
                    return;
                }
                Source other = byHash.put(hash(token), source);
                if (other != null) {
                    shared.add(hash(token));
                    problems.add(source.settingInUse() + " has the same token as " + other.settingInUse()
                            + ", so both are refused until one has its own." + remedy);
                }
            });
        }
        shared.forEach(byHash::remove);
        return new Reading(byHash, problems);
    }

    private static Optional<String> tokenOf(Source source, List<String> problems) {
        boolean optional = source.name == null;
        if (source.token.isPresent() ? source.file.isPresent() : source.file.isEmpty() && !optional) {
            problems.add("Set one of " + source.setting + " and " + source.setting + "-file.");
            return Optional.empty();
        }
        try {
            return source.file
                    .filter(file -> !optional || new File(file.strip()).exists())
                    .map(file -> new SecretFile(source.setting + "-file", file).token())
                    .or(source::token);
        } catch (SecretFile.Unusable e) {
            problems.add(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private static HashCode hash(String token) {
        return Hashing.sha256().hashString(token.strip(), UTF_8);
    }
}
