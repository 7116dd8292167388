package dev.bobbin.engine.launcher;

/** What to do about the faults that users' jars most often have. */
final class Remedies {
    private Remedies() {}

    static String of(String evidence, boolean inChildJob) {
        if (evidence.contains("Wrong FS")) {
            return "The jar's code asks the default file system for a path on another one. Use path.getFileSystem(conf)"
                    + " in place of FileSystem.get(conf); for jars and files, libJars and files do that for you.";
        }
        if (evidence.contains("UnsupportedClassVersionError")) {
            return "The jar was compiled for a newer Java than the one it ran on. Compile it with javac --release set to"
                    + " the cluster's Java (class file version 52 is Java 8, 55 is 11, 61 is 17).";
        }
        if (evidence.contains("ClassNotFoundException") || evidence.contains("NoClassDefFoundError")) {
            return "A class is missing. Add its jar to libJars; if it is in the application's own jar, call job.setJarByClass.";
        }
        if (evidence.contains("NoSuchMethodError") || evidence.contains("NoSuchFieldError")) {
            return "The cluster may have another version of one of the jar's libraries. To use the jar's own, set "
                    + (inChildJob ? "mapreduce.job.classloader to true in the request's conf." : "preferOwnClasses.");
        }
        if (evidence.contains("OutOfMemoryError")) {
            return inChildJob
                    ? "Raise mapreduce.map.memory.mb or mapreduce.reduce.memory.mb in the request's conf."
                    : "Raise driverMemory.";
        }
        return inChildJob ? "The job's logs have the details." : "The job's logs have the driver's output.";
    }
}
