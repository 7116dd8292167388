package dev.bobbin.tasks.ingest.remote;

import java.util.ArrayList;
import java.util.List;

/** Slash-separated paths, as plain text: a server's names may hold anything that a local path would reject. */
public final class RemotePaths {
    private RemotePaths() {}

    /** Either part may be empty. */
    public static String join(String folder, String name) {
        return folder.isEmpty() || name.isEmpty() || folder.endsWith("/") ? folder + name : folder + "/" + name;
    }

    /** Empty for a relative path of one name. */
    public static String parent(String path) {
        int slash = path.lastIndexOf('/');
        return slash == 0 ? "/" : path.substring(0, Math.max(0, slash));
    }

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The folders above an absolute path, outermost first, without the root. */
    public static List<String> ancestors(String path) {
        List<String> folders = new ArrayList<>();
        for (int slash = path.indexOf('/', 1); slash > 0; slash = path.indexOf('/', slash + 1)) {
            folders.add(path.substring(0, slash));
        }
        return folders;
    }
}
