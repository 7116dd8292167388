package dev.bobbin.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testing.ServerFiles;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.networking.v1.IngressTLS;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What real Helm makes of the chart. */
class ChartIT {
    private static final String EVERYTHING = "src/test/resources/chart/everything.yaml";

    @Test
    void itPassesLint() throws IOException {
        assertThat(Program.named("helm").run("", "lint", "--strict", "helm", "--values", EVERYTHING))
                .contains("0 chart(s) failed");
    }

    @Test
    void theDefaultsAreTwoConfinedReplicasBehindARandomToken() throws IOException {
        Manifests chart = Manifests.render("", "--set", Manifests.REQUIRED);

        assertThat(chart.objects())
                .extracting(object -> object.getKind())
                .containsExactlyInAnyOrder("Deployment", "Service", "Service", "PodDisruptionBudget", "Secret");
        assertThat(chart.find(Deployment.class, "bobbin").getSpec().getReplicas())
                .isEqualTo(2);
        PodSpec pod = podOf(chart);
        assertThat(pod.getSecurityContext().getRunAsNonRoot()).isTrue();
        assertThat(pod.getContainers().get(0).getSecurityContext().getReadOnlyRootFilesystem())
                .isTrue();
        assertThat(Base64.getDecoder().decode(tokenOf(chart))).hasSize(40);
        assertThat(tokenOf(Manifests.render("", "--set", Manifests.REQUIRED))).isNotEqualTo(tokenOf(chart));
    }

    @Test
    void everyOptionGivesValidObjects() throws IOException {
        Manifests chart = Manifests.render(Files.readString(Path.of(EVERYTHING)));

        PodSpec pod = podOf(chart);
        Container container = pod.getContainers().get(0);
        assertThat(container.getVolumeMounts())
                .extracting(mount -> mount.getName())
                .containsExactlyInAnyOrderElementsOf(pod.getVolumes().stream()
                        .map(volume -> volume.getName())
                        .toList());
        assertThat(container.getArgs())
                .contains(
                        "-Dkafka.security.protocol=SASL_SSL",
                        "-Dbobbin.spark.home=/etc/bobbin/spark",
                        "-Dbobbin.spark.conf-dir=/etc/bobbin/spark-conf",
                        "-Dbobbin.ingest.max-files=2000000",
                        "-Dbobbin.paths.allowed=/logs,/results",
                        "-Dbobbin.servers.partner.password=${PARTNER_PASSWORD}",
                        "-Dbobbin.servers.partner.username=$$(not-a-variable)");
        assertThat(container.getArgs())
                .filteredOn(argument -> argument.startsWith("-Dbobbin.webhooks."))
                .containsExactly(
                        "-Dbobbin.webhooks.chat.format=slack",
                        "-Dbobbin.webhooks.chat.on=failed,killed",
                        "-Dbobbin.webhooks.chat.url-file=/etc/bobbin/webhooks/chat/url",
                        "-Dbobbin.webhooks.scheduler.secret-file=/etc/bobbin/webhooks/scheduler/secret",
                        "-Dbobbin.webhooks.scheduler.tenant=default",
                        "-Dbobbin.webhooks.scheduler.url=https://scheduler.example.com/hook");
        assertThat(chart.find(ConfigMap.class, "bobbin-dashboard").getData().get("bobbin.json"))
                .isEqualTo(Files.readString(Path.of("helm/dashboard.json")));
        assertThat(pod.getInitContainers().get(0).getCommand()).endsWith("/jars/.", "/etc/bobbin/extra-jars");
        assertThat(pod.getInitContainers().get(1).getCommand()).endsWith("/opt/spark/.", "/etc/bobbin/spark");
        assertThat(chart.find(Ingress.class, "bobbin").getSpec().getTls())
                .containsExactly(new IngressTLS(List.of("bobbin.example.com"), "bobbin-tls"));
        NetworkPolicySpec policy = chart.find(NetworkPolicy.class, "bobbin").getSpec();
        assertThat(policy.getPolicyTypes()).containsExactly("Ingress", "Egress");
        assertThat(policy.getIngress())
                .extracting(rule -> rule.getPorts().get(0).getPort().getStrVal()
                        + rule.getFrom()
                                .get(0)
                                .getNamespaceSelector()
                                .getMatchLabels()
                                .values())
                .containsExactly("http[ingress]", "management[monitoring]");
    }

    @Test
    void aPolicyThatNamesNobodyAdmitsOnlyItsNamespaceAndLeavesEgressOpen() throws IOException {
        NetworkPolicySpec policy = Manifests.render("networkPolicy: {enabled: true}", "--set", Manifests.REQUIRED)
                .find(NetworkPolicy.class, "bobbin")
                .getSpec();

        assertThat(policy.getPolicyTypes()).containsExactly("Ingress");
        assertThat(policy.getIngress())
                .hasSize(2)
                .allSatisfy(rule -> assertThat(rule.getFrom())
                        .containsExactly(new NetworkPolicyPeer(null, null, new LabelSelector())));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka.bootstrapServers=         | Set kafka.bootstrapServers
            hadoop.secret=both              | in exactly one way
            kerberos.principal=bobbin@REALM | Set kerberos.secret
            spark.image=a,spark.volume.nfs.path=/b | only one of spark.image and spark.volume
            templates.a.request.type=jar,templatesToken=nobody | Set templatesToken
            replicaCount=3                  | replicaCount
            networkPolicy.apiFrom[0].namespaceSelector.team=ingress | namespaceSelector
            networkPolicy.egress[0].ipBlock.cidr=127.0.0.0/8 | ipBlock
            ingress.enabled=true            | Set ingress.host
            ingress.enabled=true,ingress.host=a.test,networkPolicy.enabled=true | Set networkPolicy.apiFrom
            """)
    void aMistakeIsRefusedByName(String mistake, String message) throws IOException {
        Program.Result result = Program.named("helm")
                .attempt("", List.of(Manifests.templateCommand("--set", Manifests.REQUIRED, "--set", mistake)));

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.errors()).contains(message);
    }

    @Test
    void theAlertsFireWhenTheyShouldAndOnlyThen() throws IOException {
        Path folder = ServerFiles.newFolder("alerts");
        Manifests.render(Files.readString(Path.of(EVERYTHING))).writeRules(folder);
        Path tests = Files.copy(Path.of("src/test/resources/chart/alerts-test.yaml"), folder.resolve("tests.yaml"));

        assertThat(Program.named("promtool").run("", "test", "rules", tests.toString()))
                .contains("SUCCESS");
    }

    @Test
    void thePlainManifestsAreTheCharts() throws IOException {
        String path = Program.named("helm").file().getParent() + ":" + System.getenv("PATH");

        assertThat(new Program(Path.of("k8s/generate"), Map.of("PATH", path)).run("", "--check"))
                .isEmpty();
    }

    @Test
    void theChartHasTheBuildsVersion() throws IOException {
        String version = Pattern.compile("<version>(.+)</version>")
                .matcher(Files.readString(Path.of("pom.xml")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);

        assertThat(Files.readAllLines(Path.of("helm/Chart.yaml")))
                .contains("version: " + version, "appVersion: " + version);
    }

    private static PodSpec podOf(Manifests chart) {
        return chart.find(Deployment.class, "bobbin").getSpec().getTemplate().getSpec();
    }

    private static String tokenOf(Manifests chart) {
        return chart.find(Secret.class, "bobbin-tokens").getData().get("admin");
    }
}
