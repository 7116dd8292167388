package dev.bobbin.jobtype.listing;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.tasks.names.HiddenNames;
import dev.bobbin.tenant.PathRules;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;

/** One kind of file system, as listing inputs needs it. */
public interface Tree {
    /** The tree that holds a location. The rules must be ones with links resolved. */
    static Tree of(Location location, PathRules rules, Configuration conf) {
        return of(location, rules, conf, false);
    }

    /** {@code locating} asks for each file's block locations too, which makes a listing several times as large. */
    static Tree of(Location location, PathRules rules, Configuration conf, boolean locating) {
        return location.isLocal() ? new DiskTree(rules) : new RemoteTree(conf, locating);
    }

    Optional<ListedPath> find(Location location) throws IOException;

    /** The entries of a folder whose names are wanted. */
    List<ListedPath> children(ListedPath folder, Predicate<String> wanted) throws IOException;

    /** The next entries to visit below a folder, none of them hidden: its children, or all its files at once.
     * A child whose name is not wanted need not be looked at. */
    default List<ListedPath> below(ListedPath folder, Predicate<String> wanted) throws IOException {
        return children(folder, name -> !HiddenNames.isHidden(name) && wanted.test(name));
    }
}
