package dev.bobbin.tasks.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/**
 * Has Python save the exception that ends it. Its output cannot tell that one from an exception that the program has
 * logged and survived.
 */
final class FatalTraceback {
    /** Python imports it as it starts. It takes itself off the path, and gives way to any module that it has hidden. */
    @SuppressWarnings("StringConcatToTextBlock") // The nodes may run Java 8.
    private static final String SITECUSTOMIZE = String.join(
            "\n",
            "import atexit, os, sys",
            "folder, pid = os.path.dirname(os.path.abspath(__file__)), os.getpid()",
            "def save():",
            "    error = getattr(sys, 'last_value', None)",
            "    if error is not None and os.getpid() == pid:",
            "        import traceback",
            "        text = ''.join(traceback.format_exception(type(error), error, sys.last_traceback))",
            "        if len(text) > 120000:",
            "            text = text[:60000] + '\\n...\\n' + text[-60000:]",
            "        with open(os.path.join(folder, 'traceback'), 'wb') as file:",
            "            file.write(text.encode('utf-8', 'backslashreplace'))",
            "def others(paths):",
            "    return [path for path in paths if os.path.abspath(path) != folder]",
            "atexit.register(save)",
            "sys.path[:] = others(sys.path)",
            "os.environ['PYTHONPATH'] = os.pathsep.join(others(os.environ['PYTHONPATH'].split(os.pathsep)))",
            "del sys.modules['sitecustomize']",
            "import sitecustomize",
            "");

    /** In the working folder. Spark would split an absolute path at its commas. */
    private final Path folder = Paths.get(".bobbin-python");

    /** Returns the folder to put first on Python's path. */
    String prepare() throws IOException {
        Files.write(Files.createDirectories(folder).resolve("sitecustomize.py"), SITECUSTOMIZE.getBytes(UTF_8));
        return folder.toString();
    }

    /** Empty if no exception ended the program. */
    String read() {
        try {
            return new String(Files.readAllBytes(folder.resolve("traceback")), UTF_8);
        } catch (IOException none) {
            return "";
        }
    }
}
