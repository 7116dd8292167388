package dev.bobbin.jobtype.ingest;

import dev.bobbin.tasks.ingest.remote.ServerAccess;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.HashMap;
import java.util.Map;

/** Reads ingest's settings as the service does. The one server is named {@code partner}. */
final class TestSettings {
    private TestSettings() {}

    static SmallRyeConfig of(Map<String, String> server, Map<String, String> others) {
        Map<String, String> values = new HashMap<>(others);
        server.forEach((key, value) -> values.put("bobbin.servers.partner." + key, value));
        return new SmallRyeConfigBuilder()
                .addDiscoveredConverters()
                .withSources(new io.smallrye.config.PropertiesConfigSource(values, "test", 100))
                .withMapping(ServerSettings.class)
                .withMapping(IngestSettings.class)
                .build();
    }

    static ServerAccess access(Map<String, String> server) {
        return new Servers(of(server, Map.of()).getConfigMapping(ServerSettings.class)).access("partner", 2_000);
    }
}
