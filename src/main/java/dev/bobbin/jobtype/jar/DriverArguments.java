package dev.bobbin.jobtype.jar;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tenant.ConfSettings;
import dev.bobbin.tenant.Tenant;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Holds Hadoop's generic options in a driver's arguments to the same grants as the request's own fields. No I/O. */
@Singleton
final class DriverArguments {
    private final Hadoop hadoop;
    private final HadoopKeys keys;
    private final Set<String> allowedKeys;

    DriverArguments(Hadoop hadoop, ConfSettings settings) {
        this.hadoop = hadoop;
        this.keys = new HadoopKeys(hadoop.confForCluster());
        this.allowedKeys = settings.allowed().orElse(Set.of());
    }

    /** Returns the files that they name, for the checks that need I/O. */
    ArgumentFiles check(List<String> args, Tenant tenant) {
        ArgumentFiles files = new ArgumentFiles(tenant.paths());
        if (tenant.mayRunAnyCode()) {
            return files;
        }
        // Properties go last, because what they may do depends on the files.
        List<GenericOption> options = GenericOption.in(args).stream()
                .sorted(Comparator.comparing(option -> option.name().equals("D")))
                .toList();
        for (GenericOption option : options) {
            try {
                check(option, tenant, files);
            } catch (JobException e) {
                throw new JobException(
                        e.error().code(),
                        "'args' has " + Texts.quote(option) + ". " + e.getMessage()
                                + " The operator can lift this check with " + tenant.anyCodeSetting() + "=true.");
            }
        }
        return files;
    }

    private void check(GenericOption option, Tenant tenant, ArgumentFiles files) {
        String value = option.value();
        switch (option.name()) {
            case "libjars" -> files.addLibraries(value);
            case "files" -> files.addAttachments(value, false);
            case "archives" -> files.addAttachments(value, true);
            case "conf" -> files.addFromDisk(value, true);
            case "tokenCacheFile" -> files.addFromDisk(value, false);
            case "fs" -> checkFileSystem(value);
            case "jt" -> checkResourceManager(value);
            case "D" -> checkProperty(value, tenant, files);
            default -> throw new IllegalArgumentException(option.name());
        }
    }

    /** A job's jar is staged on its default file system, where whoever runs that could swap it. */
    private void checkFileSystem(String uri) {
        if (!uri.contains(":/") || !hadoop.locate(uri).isOnFileSystemOf(hadoop.defaultFileSystem())) {
            throw forbidden("A driver must keep the default file system. Give its paths as whole URIs instead.");
        }
    }

    private void checkResourceManager(String address) {
        if (!address.equalsIgnoreCase("local") && !address.equals(hadoop.conf().get(YarnConfiguration.RM_ADDRESS))) {
            throw forbidden("A driver must keep the cluster's ResourceManager. Leave the option out.");
        }
    }

    private void checkProperty(String assignment, Tenant tenant, ArgumentFiles files) {
        int equals = assignment.indexOf('=');
        if (equals < 0) {
            return;
        }
        String written = assignment.substring(0, equals).trim();
        String value = assignment.substring(equals + 1);
        for (String key : HadoopKeys.currentNames(written)) {
            if (key.equals(MRJobConfig.QUEUE_NAME)) {
                tenant.admitQueue(value);
            }
            if (HadoopKeys.reroutesS3(key)
                    && (files.hasCodeOnS3() || hadoop.defaultFileSystem().isS3())) {
                throw forbidden("The driver's jars would then come from another server. Name them in 'libJars'.");
            }
            // As in a request's conf, a variable could stand for anything.
            boolean granted = (allowedKeys.contains(key) || allowedKeys.contains(written)) && !value.contains("${");
            if (!granted && !keys.isHarmless(key, value)) {
                throw forbidden(
                        "With such a value, this key could make a job run code that is not among the allowed"
                                + " jars. Set it in the driver's own code, or ask the operator to add it to bobbin.conf.allowed.");
            }
        }
    }

    private static JobException forbidden(String message) {
        return new JobException(ErrorCode.FORBIDDEN, message);
    }
}
