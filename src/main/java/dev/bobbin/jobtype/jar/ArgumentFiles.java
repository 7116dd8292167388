package dev.bobbin.jobtype.jar;

import com.google.common.base.Splitter;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tenant.PathGrants;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The files that a driver's generic options name, read as Hadoop will read them and held to a tenant's grants. */
final class ArgumentFiles {
    /** Nothing that a URI, a Hadoop variable, a glob or a shell would turn into another path. */
    private static final Pattern PLAIN = Pattern.compile("(?!//)[\\p{L}\\p{N}._+=@~:/-]++");

    private static final Pattern URI = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*+:/.*");

    private final PathGrants grants;
    private final List<Location> code = new ArrayList<>();
    private final List<Location> data = new ArrayList<>();
    private final Set<String> attachmentsUsedAsCode = new HashSet<>();

    ArgumentFiles(PathGrants grants) {
        this.grants = grants;
    }

    /** The value of {@code -libjars}, where {@code FOLDER/*} stands for the folder's jars. */
    void addLibraries(String list) {
        for (String entry : Splitter.on(',').omitEmptyStrings().split(list)) {
            // Each jar in the driver's own folder has passed the grants already.
            if (!entry.equals("*") && !entry.equals("./*")) {
                add(withSafeName(entry.replaceFirst("\\*\\z", "")).path(), true);
            }
        }
    }

    /** The value of {@code -files} or {@code -archives}. Hadoop ships a folder too, and nobody looks inside. */
    void addAttachments(String list, boolean unpacked) {
        for (String text : Splitter.on(',').omitEmptyStrings().split(list)) {
            NamedPath entry = withSafeName(text);
            String name = entry.link() == null ? text.substring(text.lastIndexOf('/') + 1) : entry.link();
            boolean passedOnAsItIs = !unpacked && name.equals(entry.path());
            add(
                    entry.path(),
                    !passedOnAsItIs && (TaskFolder.loads(name) || TaskFolder.couldBePackage(name) || name.equals(".")));
        }
    }

    /** Hadoop reads {@code -conf} and {@code -tokenCacheFile} from the driver's disk, whatever their scheme. */
    void addFromDisk(String path, boolean isCode) {
        if (URI.matcher(path).matches() && !path.startsWith("file:")) {
            throw forbidden("Hadoop reads this option only from the driver's disk. Put the file in the request's"
                    + " 'files', and give its name here.");
        }
        add(path, isCode);
    }

    /** The names in the driver's working folder that must come from where jars may. */
    Set<String> attachmentsUsedAsCode() {
        return attachmentsUsedAsCode;
    }

    boolean hasCodeOnS3() {
        return code.stream().anyMatch(Location::isS3);
    }

    /** For a driver on the service's own machine. */
    void checkWhereLinksLead() throws IOException {
        for (Location path : code) {
            grants.codeRules().check(PathGrants.followLinks(path, ErrorCode.INPUT_NOT_FOUND), path);
        }
        for (Location path : data) {
            grants.attachmentRules().check(PathGrants.followLinks(path, ErrorCode.INPUT_NOT_FOUND), path);
        }
    }

    private void add(String path, boolean isCode) {
        List<String> names = Splitter.on('/')
                .omitEmptyStrings()
                .splitToStream(path)
                .filter(name -> !name.equals("."))
                .toList();
        if (!PLAIN.matcher(path).matches() || names.isEmpty() || names.contains("..")) {
            throw forbidden("Hadoop could read " + Texts.quote(path) + " as another path than the one that Bobbin"
                    + " checks. Write it plainly, or move it to the request's 'libJars', 'files' or 'archives'.");
        }
        if (!path.startsWith("/") && !URI.matcher(path).matches()) {
            if (isCode) {
                attachmentsUsedAsCode.add(names.get(0));
            }
            return;
        }
        // With no scheme it is the driver's disk, not the default file system.
        String uri = path.startsWith("/") ? "file://" + path : path;
        try {
            (isCode ? code : data).add(isCode ? grants.admitCode(uri) : grants.admitAttachment(uri));
        } catch (JobException e) {
            throw new JobException(
                    e.error().code(),
                    e.getMessage() + " The request's 'libJars', 'files' and 'archives' take paths on the default file"
                            + " system, and data under a name with no dot.");
        }
    }

    private static NamedPath withSafeName(String text) {
        NamedPath entry = NamedPath.parse(text);
        if (entry.link() != null && !NamedPath.SAFE_NAME.matcher(entry.link()).matches()) {
            throw forbidden("After '#', write a name of ASCII letters, digits, '.', '_' and '-'.");
        }
        return entry;
    }

    private static JobException forbidden(String message) {
        return new JobException(ErrorCode.FORBIDDEN, message);
    }
}
