package dev.bobbin.tasks.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testing.HadoopJars;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClassListIT {
    private static final AtomicBoolean INITIALIZED = new AtomicBoolean();

    static final class Probe {
        static {
            INITIALIZED.set(true);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aListNamesTheClassesOfTheHadoopThatBobbinIsBuiltFor(ClassList list) throws IOException {
        List<URL> jars = new ArrayList<>();
        try (Stream<Path> files = Files.list(HadoopJars.of(HadoopJars.USUAL_RELEASE))) {
            for (Path jar : files.toList()) {
                jars.add(jar.toUri().toURL());
            }
        }
        try (URLClassLoader node = new URLClassLoader(jars.toArray(URL[]::new))) {
            assertThat(list.names())
                    .filteredOn(name -> name.startsWith("org.apache.hadoop."))
                    .hasSizeGreaterThan(100)
                    .filteredOn(name -> node.getResource(name.replace('.', '/') + ".class") == null)
                    .as("the classes that are gone; run ./benchmark class-lists")
                    .isEmpty();
        }
    }

    @Test
    void preloadingRunsNoCodeAndPassesOverWhatANodeLacks() throws ClassNotFoundException {
        ClassList.link("org.apache.hadoop.OfAnotherRelease");
        ClassList.link(Probe.class.getName());

        assertThat(INITIALIZED).isFalse();
        Class.forName(Probe.class.getName());
        assertThat(INITIALIZED).isTrue();
    }
}
