package dev.bobbin.compatibility.extra;

import java.util.HashMap;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.CallbackHandler;
import org.apache.kafka.common.security.authenticator.SaslClientCallbackHandler;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** A login module with a callback handler of its own, as MSK's has. Only it knows the password. */
public final class VaultLogin extends PlainLoginModule {
    public static final String PASSWORD = "marker-vault-login";

    /** Kafka loads it by name for each client. */
    public static final class Callbacks extends SaslClientCallbackHandler {}

    @Override
    public void initialize(Subject subject, CallbackHandler callbacks, Map<String, ?> state, Map<String, ?> options) {
        Map<String, Object> withPassword = new HashMap<>(options);
        withPassword.put("password", PASSWORD);
        super.initialize(subject, callbacks, state, withPassword);
    }
}
