package dev.bobbin.operations;

import static java.util.Objects.requireNonNull;

import dev.bobbin.testing.Ports;
import dev.bobbin.testing.ServerFiles;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs a pod's container as a process, with its arguments, environment and mounted Secrets. Only the paths, the ports and
 * the listening address are changed, to a folder of its own, free ports and loopback.
 */
final class Pod {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\((\\w+)\\)");

    private final Path root = ServerFiles.newFolder("pod");
    private final Container container;
    private final Map<String, String> substitutes = new HashMap<>(Map.of("=0.0.0.0", "=127.0.0.1"));
    private final Map<String, Integer> ports = new HashMap<>();
    private final Map<String, String> environment = new HashMap<>();

    /**
     * @param secrets by name, the keys and values of each Secret and ConfigMap
     * @param given variables to set by hand: those from the pod's own fields, and addresses of Services
     */
    Pod(PodSpec spec, Map<String, Map<String, String>> secrets, Map<String, String> given) throws IOException {
        container = spec.getContainers().get(0);
        container.getPorts().forEach(port -> {
            ports.put(port.getName(), Ports.free());
            substitutes.put("port=" + port.getContainerPort(), "port=" + ports.get(port.getName()));
        });
        for (VolumeMount mount : container.getVolumeMounts()) {
            Volume volume = spec.getVolumes().stream()
                    .filter(any -> any.getName().equals(mount.getName()))
                    .findFirst()
                    .orElseThrow();
            if (volume.getSecret() != null) {
                mount(mount.getMountPath(), secrets.get(volume.getSecret().getSecretName()));
            } else if (volume.getConfigMap() != null) {
                mount(mount.getMountPath(), secrets.get(volume.getConfigMap().getName()));
            }
        }
        for (EnvVar variable : container.getEnv()) {
            environment.put(
                    variable.getName(),
                    Optional.ofNullable(given.get(variable.getName())).orElseGet(() -> valueOf(variable, secrets)));
        }
        installImage();
    }

    Process start() throws IOException {
        List<String> command =
                container.getCommand().isEmpty() ? List.of(root + "/bin/bobbin") : container.getCommand();
        List<String> line = Stream.concat(command.stream(), container.getArgs().stream())
                .map(this::expand)
                .toList();
        return new Program(Path.of(line.get(0)), environment).start(root.resolve("log"), line.subList(1, line.size()));
    }

    String log() throws IOException {
        return Files.readString(root.resolve("log"));
    }

    URI address(String portName, String path) {
        return URI.create("http://127.0.0.1:" + ports.get(portName) + path);
    }

    List<URI> probes() {
        return Stream.of(container.getStartupProbe(), container.getLivenessProbe(), container.getReadinessProbe())
                .map(Probe::getHttpGet)
                .map(get -> address(get.getPort().getStrVal(), get.getPath()))
                .toList();
    }

    private void mount(String path, Map<String, String> files) throws IOException {
        Path folder = Files.createDirectories(Path.of(root + path));
        substitutes.put(path, folder.toString());
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.write(folder.resolve(file.getKey()), file.getValue().getBytes(StandardCharsets.ISO_8859_1));
        }
    }

    /** The tarball's layout, which is the image's. */
    private void installImage() throws IOException {
        Path bin = Files.createDirectory(root.resolve("bin"));
        Files.copy(Path.of("bobbin"), bin.resolve("bobbin"));
        Files.createSymbolicLink(
                root.resolve("lib"), Path.of("target/quarkus-app").toAbsolutePath());
        environment.put("PATH", bin + ":" + System.getenv("PATH"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
    }

    private String valueOf(EnvVar variable, Map<String, Map<String, String>> secrets) {
        if (variable.getValueFrom() == null) {
            return expand(variable.getValue());
        }
        SecretKeySelector source = variable.getValueFrom().getSecretKeyRef();
        return requireNonNull(secrets.get(source.getName()).get(source.getKey()), source::toString);
    }

    private String expand(String text) {
        String expanded = REFERENCE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null ? "$" : environment.getOrDefault(found.group(1), found.group())));
        for (Map.Entry<String, String> substitute : substitutes.entrySet()) {
            expanded = expanded.replace(substitute.getKey(), substitute.getValue());
        }
        return expanded;
    }
}
