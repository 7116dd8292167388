package dev.bobbin;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> LAYERS = List.of(
            "tasks",
            "threads",
            "model",
            "decide",
            "cluster",
            "tenant",
            "kafka",
            "ledger",
            "jobtype",
            "engine",
            "files",
            "admission",
            "dispatch",
            "intake",
            "notify",
            "access",
            "rest",
            "livy",
            "health",
            "metrics",
            "standalone",
            "client",
            "cli");
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.bobbin");

    @Test
    void everyClassBelongsToALayer() {
        classes().should().resideInAnyPackage(packages(LAYERS)).check(PRODUCT);
    }

    @Test
    void aLayerUsesOnlyThoseBeforeIt() {
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LAYERS.subList(layer, layer + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.subList(layer + 1, LAYERS.size())))
                    .check(PRODUCT);
        }
    }

    @Test
    void theModelAndTheDecisionsStandOnNothingElseOfOurs() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.bobbin.model..", "dev.bobbin.decide..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.bobbin.tasks..", "dev.bobbin.threads..", "org.apache..")
                .check(PRODUCT);
    }

    @Test
    void noTwoClassesHaveOneName() {
        assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyJobTypesKnowAParticularJobType() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.bobbin.jobtype.*..")
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.bobbin.jobtype.*..")
                        .and(JavaClass.Predicates.resideOutsideOfPackage("dev.bobbin.jobtype.listing")))
                .check(PRODUCT);
    }

    @Test
    void taskCodeUsesNothingThatTheNodesLack() {
        noClasses()
                .that()
                .resideInAPackage("dev.bobbin.tasks..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.quarkus..",
                        "io.smallrye..",
                        "jakarta..",
                        "org.jboss..",
                        "com.fasterxml..",
                        "com.google.common..",
                        "org.apache.kafka..",
                        "org.apache.hadoop.shaded..")
                .check(PRODUCT);
    }

    /** The {@code bobbin} script gives the client only these libraries. */
    @Test
    void theClientReachesOnlyTheLibrariesOnItsClassPath() {
        Set<JavaClass> reached = new HashSet<>();
        Deque<JavaClass> pending =
                new ArrayDeque<>(PRODUCT.that(JavaClass.Predicates.resideInAPackage("dev.bobbin.client..")));
        while (!pending.isEmpty()) {
            JavaClass next = pending.remove().getBaseComponentType();
            if (reached.add(next) && next.getName().startsWith("dev.bobbin.")) {
                next.getDirectDependenciesFromSelf().forEach(use -> pending.add(use.getTargetClass()));
            }
        }
        assertThat(reached)
                .filteredOn(type -> !type.isPrimitive() && !type.isAnnotation())
                .extracting(JavaClass::getName)
                .filteredOn(name -> !name.matches(
                        "(dev.bobbin|javax?|picocli|com.fasterxml.jackson.(annotation|core|databind|datatype)"
                                + "|com.google.common|org.yaml|org.jline|org.apache.commons.(text|lang3))\\..*"))
                .containsExactlyInAnyOrder(
                        "io.quarkus.runtime.configuration.DurationConverter",
                        // TemplateView leads to it, but the client never parses a schedule.
                        "org.springframework.scheduling.support.CronExpression");
    }

    @Test
    void theProtocolNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("dev.bobbin.tasks.protocol..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.bobbin.tasks.protocol..", "java..", "org.jspecify..")
                .check(PRODUCT);
    }

    @Test
    void decidingDoesNoInputOrOutputAndReadsNoClock() {
        noClasses()
                .that()
                .resideInAPackage("dev.bobbin.decide..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.io..", "java.nio..", "java.net..", "java.util.concurrent..", "org.apache..")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Clock.class, Random.class, UUID.class)
                .check(PRODUCT);
    }

    private static String[] packages(List<String> layers) {
        return layers.stream().map(layer -> "dev.bobbin." + layer + "..").toArray(String[]::new);
    }
}
