package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.protocol.TaskException;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipException;

/** Finds a user's {@code main}. A {@link TaskException} says why there is none. */
public final class MainMethod {
    private MainMethod() {}

    /** {@code className} is empty if neither the request nor the manifest has one. */
    public static Method find(URLClassLoader loader, String className, String jarName)
            throws IOException, ClassNotFoundException {
        if (className.isEmpty()) {
            throw unstartable("The manifest of " + jarName + " has no Main-Class. Name the class in mainClass.");
        }
        if (!has(loader, className)) {
            throw unstartable("The class '" + className + "' is not in " + jarName
                    + " or its libJars. Give mainClass with its package, as in com.acme.Etl.");
        }
        try {
            Method main =
                    Class.forName(className.replace('/', '.'), true, loader).getMethod("main", String[].class);
            if (Modifier.isStatic(main.getModifiers())) {
                main.setAccessible(true);
                return main;
            }
        } catch (NoSuchMethodException e) {
            // Refused below.
        }
        throw unstartable("The class '" + className
                + "' has no public static void main(String[]). Name the driver's class in mainClass.");
    }

    /** Not among the cluster's own classes, or any allowed jar would let a request run any of Hadoop's or Spark's tools. */
    static boolean has(URLClassLoader loader, String className) {
        return loader.findResource(className.replace('.', '/') + ".class") != null;
    }

    /** Empty if the manifest names no class. */
    public static String classInManifest(File jar, String jarName) throws IOException {
        try (JarFile opened = new JarFile(jar)) {
            Manifest manifest = opened.getManifest();
            String name = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
            return name == null ? "" : name.trim();
        } catch (ZipException e) {
            throw unstartable(jarName + " is not a jar (" + e.getMessage() + "). Check that it was uploaded whole.");
        }
    }

    private static TaskException unstartable(String message) {
        return new TaskException("INVALID_REQUEST", message);
    }
}
