package dev.bobbin.tasks.spark;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;

/** Spark's own ApplicationMaster, with its output captured from the start. */
public final class SparkMaster {
    static final Printed PRINTED = new Printed();

    private SparkMaster() {}

    public static void main(String[] args) throws Throwable {
        PRINTED.capture();
        try {
            Class.forName("org.apache.spark.deploy.yarn.ApplicationMaster")
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) args);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
