package dev.bobbin.operations;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.MoreCollectors;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.openshift.api.model.monitoring.v1.PrometheusRule;
import io.fabric8.openshift.api.model.monitoring.v1.ServiceMonitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Kubernetes objects, read against the API's own models: a field that Kubernetes does not have fails the test. */
record Manifests(List<HasMetadata> objects) {
    /** The least that an install takes. */
    static final String REQUIRED = "kafka.bootstrapServers=kafka:9092,hadoop.configMap=hadoop-conf";

    private static final Map<String, Class<? extends HasMetadata>> KINDS = Map.of(
            "v1 ConfigMap", ConfigMap.class,
            "v1 Secret", Secret.class,
            "v1 Service", Service.class,
            "apps/v1 Deployment", Deployment.class,
            "batch/v1 Job", Job.class,
            "networking.k8s.io/v1 Ingress", Ingress.class,
            "networking.k8s.io/v1 NetworkPolicy", NetworkPolicy.class,
            "policy/v1 PodDisruptionBudget", PodDisruptionBudget.class,
            "monitoring.coreos.com/v1 PrometheusRule", PrometheusRule.class,
            "monitoring.coreos.com/v1 ServiceMonitor", ServiceMonitor.class);

    private static final YAMLMapper STRICT = YAMLMapper.builder()
            .enable(com.fasterxml.jackson.core.StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .annotationIntrospector(new JacksonAnnotationIntrospector() {
                @Override
                public Boolean hasAnySetter(Annotated member) {
                    return false;
                }
            })
            .build();

    /** The chart with these values, as the release {@code bobbin} in the namespace {@code bobbin}. */
    static Manifests render(String values, String... options) throws IOException {
        return parse(Program.named("helm").run(values, templateCommand(options)));
    }

    static String[] templateCommand(String... options) {
        return Stream.concat(
                        Stream.of("template", "bobbin", "helm", "--namespace", "bobbin", "--values", "-"),
                        Stream.of(options))
                .toArray(String[]::new);
    }

    static Manifests parse(String yaml) throws IOException {
        List<HasMetadata> objects = new ArrayList<>();
        for (JsonNode object :
                STRICT.readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll()) {
            objects.add(STRICT.treeToValue(
                    object,
                    KINDS.get(object.get("apiVersion").asText() + " "
                            + object.get("kind").asText())));
        }
        return new Manifests(objects);
    }

    <T extends HasMetadata> T find(Class<T> kind, String name) {
        return objects.stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .filter(object -> object.getMetadata().getName().equals(name))
                .collect(MoreCollectors.onlyElement());
    }

    /** The rule file that the Prometheus operator would make. */
    Path writeRules(Path folder) throws IOException {
        return Files.write(
                folder.resolve("rules.yaml"),
                STRICT.writeValueAsBytes(find(PrometheusRule.class, "bobbin").getSpec()));
    }
}
