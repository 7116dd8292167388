package dev.bobbin.notify;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The addresses to which results are posted. Only the operator names them. */
@ConfigMapping(prefix = "bobbin")
public interface WebhookSettings {
    Map<String, Hook> webhooks();

    /** What is posted. */
    enum Style {
        RESULT,
        SLACK
    }

    /** One receiver. A list that is left out matches everything. */
    interface Hook {
        Optional<String> url();

        /** For an address that is itself a secret, as a chat hook's is. */
        Optional<String> urlFile();

        Optional<String> secret();

        Optional<String> secretFile();

        /** Final statuses. */
        Optional<List<String>> on();

        Optional<List<String>> tenant();

        @WithDefault("result")
        Style format();
    }
}
