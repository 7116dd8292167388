package dev.bobbin.tasks.launcher;

import java.net.URL;
import java.util.Collections;
import org.apache.hadoop.util.ApplicationClassLoader;

/** The class loader of {@code HADOOP_USE_CLIENT_CLASSLOADER}: the driver's jars win, except for Java's, Hadoop's and logging. */
final class OwnClassesFirst extends ApplicationClassLoader {
    OwnClassesFirst(URL[] jars) {
        super(jars, ClassLoader.getSystemClassLoader(), Collections.emptyList());
    }

    /** The driver's jars may add to Hadoop's packages, as S3A does. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        try {
            return super.loadClass(name, resolve);
        } catch (ClassNotFoundException notOnTheNode) {
            return findClass(name);
        }
    }
}
