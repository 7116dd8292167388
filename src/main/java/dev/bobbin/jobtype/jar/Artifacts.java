package dev.bobbin.jobtype.jar;

import static java.util.Objects.requireNonNull;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.ParallelIo;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.listing.Glob;
import dev.bobbin.jobtype.listing.ListedPath;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.protocol.Artifact;
import dev.bobbin.tasks.protocol.Artifact.Kind;
import dev.bobbin.tenant.PathGrants;
import dev.bobbin.tenant.PathRules;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Finds a request's files, each on its own file system, names them, and has them cached on the cluster. */
@Singleton
public final class Artifacts {
    private static final int MAX_FILES = 2_000;
    private static final List<String> ARCHIVE_ENDINGS = List.of(".tar.gz", ".tgz", ".tar", ".zip", ".jar");

    /**
     * A request's admitted paths.
     *
     * @param field the request's name for the program
     * @param ending of the program's name
     * @param modules Python's, which are code and keep their names
     */
    public record Sources(
            String field,
            String program,
            String ending,
            List<String> libJars,
            List<String> modules,
            List<String> files,
            List<String> archives) {}

    private record Wanted(Kind kind, ListedPath source, String ending) {}

    private final ArtifactCache cache;

    Artifacts(ArtifactCache cache) {

        this.cache = cache;
    }

    /**
     * The program comes first, and libraries keep the request's order.
     *
     * @param usedAsCode whether the driver loads an attachment of this kind and name, besides those that Hadoop does
     */
    public List<Artifact> prepare(Sources sources, BiPredicate<Kind, String> usedAsCode, AttemptContext attempt)
            throws IOException {
        Configuration conf = attempt.conf();
        PathGrants grants = attempt.tenant().paths();
        Map<String, Wanted> attachments = new LinkedHashMap<>();
        addAttachments(attachments, Kind.MODULE, sources.modules(), usedAsCode, attempt);
        addAttachments(attachments, Kind.FILE, sources.files(), usedAsCode, attempt);
        addAttachments(attachments, Kind.ARCHIVE, sources.archives(), usedAsCode, attempt);

        PathRules code = grants.codeRules();
        Map<Location, ListedPath> jars = new LinkedHashMap<>();
        List<ListedPath> main = find(sources.program(), code, conf);
        if (main.size() > 1) {
            throw JobException.invalid(Texts.quote(sources.program()) + " matches " + main.size() + " files. '"
                    + sources.field() + "' takes one; put the others in "
                    + (sources.ending().equals(".py") ? "pyFiles." : "libJars."));
        }
        jars.put(main.get(0).real(), main.get(0));
        for (String pattern : sources.libJars()) {
            find(pattern, code, conf).forEach(jar -> jars.putIfAbsent(jar.real(), jar));
        }
        Map<String, Wanted> all = new LinkedHashMap<>();
        for (ListedPath jar : jars.values()) {
            String ending = all.isEmpty() ? sources.ending() : ".jar";
            String name = jarName(jar, ending, taken -> all.containsKey(taken) || attachments.containsKey(taken));
            all.put(name, new Wanted(all.isEmpty() ? Kind.JAR : Kind.LIBRARY, jar, ending));
        }
        all.putAll(attachments);
        if (all.size() > MAX_FILES) {
            throw new JobException(
                    ErrorCode.INPUT_TOO_LARGE,
                    "The request names " + all.size() + " files, and the limit is " + MAX_FILES
                            + ". Pack some into an archive.");
        }

        Map<String, URI> cached = new ConcurrentHashMap<>();
        ParallelIo.forEach(
                all.entrySet(),
                file -> cached.put(
                        file.getKey(),
                        cache.copyOf(
                                file.getValue().source().real(),
                                file.getValue().ending(),
                                attempt.job().deadline())));
        cache.evictUnused();
        return all.entrySet().stream()
                .map(file ->
                        new Artifact(file.getValue().kind(), file.getKey(), requireNonNull(cached.get(file.getKey()))))
                .toList();
    }

    private static void addAttachments(
            Map<String, Wanted> named,
            Kind field,
            List<String> entries,
            BiPredicate<Kind, String> usedAsCode,
            AttemptContext attempt)
            throws IOException {
        Tenant tenant = attempt.tenant();
        PathRules code = tenant.paths().codeRules();
        PathRules rules = field == Kind.MODULE ? code : tenant.paths().attachmentRules();
        for (String text : entries) {
            NamedPath entry = NamedPath.parse(text);
            for (ListedPath file : find(entry.path(), rules, attempt.conf())) {
                String name = entry.nameFor(file.shown());
                boolean dataOnly = !tenant.mayRunAnyCode() && !code.allows(file.real());
                if (dataOnly && (TaskFolder.loads(name) || usedAsCode.test(field, name))) {
                    throw new JobException(
                            ErrorCode.FORBIDDEN,
                            "As " + Texts.quote(name) + ", the job would load " + Texts.quote(file.shown())
                                    + " as code or as settings. Move it below " + code.setting()
                                    + ", or ask the operator to set " + tenant.anyCodeSetting() + "=true.");
                }
                Kind kind = dataOnly && field == Kind.ARCHIVE && TaskFolder.couldBePackage(name)
                        ? Kind.DATA_ARCHIVE
                        : field;
                Wanted other =
                        named.put(name, new Wanted(kind, file, kind.isArchive() ? archiveEnding(file.shown()) : ""));
                if (other != null
                        && (other.kind() != kind || !other.source().real().equals(file.real()))) {
                    throw JobException.invalid(Texts.quote(other.source().shown()) + " and " + Texts.quote(file.shown())
                            + " would both be called " + Texts.quote(name)
                            + ". Give one another name, as in PATH#NAME.");
                }
            }
        }
    }

    private static List<ListedPath> find(String text, PathRules rules, Configuration conf) throws IOException {
        Location pattern = Location.parse(text);
        List<ListedPath> matches = FileFaults.explain(
                pattern,
                ErrorCode.INPUT_NOT_FOUND,
                () -> Glob.on(pattern, rules, conf).match(pattern));
        List<ListedPath> files = matches.stream()
                .filter(entry -> entry.status().isFile())
                .sorted(Comparator.comparing(entry -> entry.shown().toString()))
                .toList();
        if (files.isEmpty()) {
            throw new JobException(
                    ErrorCode.INPUT_NOT_FOUND,
                    Texts.quote(pattern)
                            + (matches.isEmpty()
                                    ? " does not exist and matches nothing. Check the path and its letter case, or upload the file."
                                    : " is a folder. Name its files with a glob such as /*.jar, or pack it into an archive."));
        }
        return files;
    }

    /** Its own name where that is free and safe. Two jars with one base name both arrive. */
    private static String jarName(ListedPath jar, String ending, Predicate<String> taken) {
        String stem = Texts.cap(jar.shown().name().replaceFirst("(?i)" + Pattern.quote(ending) + "$", ""), 150)
                .replaceAll("^$|^[^A-Za-z0-9]|[^A-Za-z0-9._-]", "_");
        String name = stem + ending;
        for (int copy = 2; taken.test(name) || name.equals(MRJobConfig.JOB_JAR); copy++) {
            name = stem + "_" + copy + ending;
        }
        return name;
    }

    private static String archiveEnding(Location archive) {
        return ARCHIVE_ENDINGS.stream()
                .filter(archive.name().toLowerCase(Locale.ROOT)::endsWith)
                .findFirst()
                .orElseThrow(
                        () -> JobException.invalid(Texts.quote(archive) + " is not an archive that Hadoop unpacks ("
                                + String.join(", ", ARCHIVE_ENDINGS) + "). Repack it, or list it in 'files'."));
    }
}
