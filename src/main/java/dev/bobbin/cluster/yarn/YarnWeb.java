package dev.bobbin.cluster.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.net.HostAndPort;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.model.Json;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticatedURL;
import org.apache.hadoop.security.authentication.client.AuthenticationException;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.RMHAUtils;
import org.apache.hadoop.yarn.webapp.util.WebAppUtils;
import org.jspecify.annotations.Nullable;

/**
 * The web services of the ResourceManager and the NodeManagers, which alone have containers' logs. A call names the
 * current user. Where a server asks for Kerberos it is the service's own, which every application's ACL lets view it.
 */
public final class YarnWeb {
    private static final int TIMEOUT_MS = 10_000;

    /** A container, and the host and port of its NodeManager's web service. */
    public record Container(String id, String node) {}

    private final Configuration conf;
    /** Whoever follows a log asks every second. */
    private final Cache<String, Container> masters = CacheBuilder.newBuilder()
            .maximumSize(1_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    private @Nullable SSLFactory tls;

    YarnWeb(Configuration conf) {
        this.conf = conf;
    }

    /** The ResourceManager's page of an application, which works without a history server. A standby redirects. */
    public String pageOf(String applicationId) {
        return WebAppUtils.getHttpSchemePrefix(conf) + resourceManagers().get(0) + "/cluster/app/" + applicationId;
    }

    /** The NodeManager's page of the logs of one of the current user's containers. */
    public String pageOf(Container container) throws IOException {
        return WebAppUtils.getHttpSchemePrefix(conf) + container.node() + "/node/containerlogs/" + container.id() + "/"
                + currentUser();
    }

    /** Empty until the application has a master's container, and once YARN has forgotten it. */
    public Optional<Container> masterOf(String applicationId) throws IOException {
        Container master = masters.getIfPresent(applicationId);
        if (master == null) {
            for (JsonNode attempt : fromActive("/ws/v1/cluster/apps/" + applicationId + "/appattempts")
                    .at("/appAttempts/appAttempt")) {
                if (!attempt.path("containerId").asText().isEmpty()) {
                    master = new Container(
                            attempt.path("containerId").asText(),
                            attempt.path("nodeHttpAddress").asText());
                    masters.put(applicationId, master);
                }
            }
        }
        return Optional.ofNullable(master);
    }

    /**
     * The body of a server's answer.
     *
     * @throws FileNotFoundException if the server lacks it, or sends the caller elsewhere
     */
    public InputStream open(String server, String path) throws IOException {
        String address = WebAppUtils.getHttpSchemePrefix(conf) + server + path;
        URL url = URI.create(address + (path.contains("?") ? "&" : "?") + "user.name=" + currentUser())
                .toURL();
        return Users.as(UserGroupInformation.getLoginUser(), () -> {
            HttpURLConnection http = configure((HttpURLConnection) url.openConnection());
            if (http.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                http.disconnect();
                http = withKerberos(url);
            }
            int status = http.getResponseCode();
            if (status == HttpURLConnection.HTTP_OK) {
                return http.getInputStream();
            }
            http.disconnect();
            String answer = address + " answered with HTTP status " + status;
            throw status == HttpURLConnection.HTTP_NOT_FOUND || status / 100 == 3
                    ? new FileNotFoundException(answer)
                    : new IOException(answer);
        });
    }

    private static String currentUser() throws IOException {
        return URLEncoder.encode(UserGroupInformation.getCurrentUser().getShortUserName(), UTF_8);
    }

    private JsonNode fromActive(String path) throws IOException {
        IOException failure = null;
        for (String server : resourceManagers()) {
            try (InputStream in = open(server, path)) {
                return Json.MAPPER.readTree(in);
            } catch (FileNotFoundException standbyOrUnknown) {
                // Another may have it.
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return Json.MAPPER.missingNode();
    }

    private List<String> resourceManagers() {
        List<String> pair =
                HAUtil.isHAEnabled(conf) ? RMHAUtils.getRMHAWebappAddresses(new YarnConfiguration(conf)) : List.of();
        if (!pair.isEmpty()) {
            return pair;
        }
        // A client's files may give only the address for RPC, which leaves the web's host at its default.
        HostAndPort web = HostAndPort.fromString(
                WebAppUtils.getRMWebAppURLWithoutScheme(conf, false, 0).strip());
        String host = web.getHost().equals("0.0.0.0")
                ? HostAndPort.fromString(conf.getTrimmed(YarnConfiguration.RM_ADDRESS))
                        .getHost()
                : web.getHost();
        return List.of(HostAndPort.fromParts(host, web.getPortOrDefault(YarnConfiguration.DEFAULT_RM_WEBAPP_PORT))
                .toString());
    }

    private HttpURLConnection withKerberos(URL url) throws IOException {
        try {
            return new AuthenticatedURL(null, this::configure).openConnection(url, new AuthenticatedURL.Token());
        } catch (AuthenticationException e) {
            throw new IOException(url.getAuthority() + " refused the service's credentials: " + e.getMessage(), e);
        }
    }

    private HttpURLConnection configure(HttpURLConnection http) throws IOException {
        http.setConnectTimeout(TIMEOUT_MS);
        http.setReadTimeout(TIMEOUT_MS);
        http.setInstanceFollowRedirects(false);
        http.setRequestProperty("Accept", "application/json, text/plain");
        return YarnConfiguration.useHttps(conf) ? tls().configure(http) : http;
    }

    private synchronized SSLFactory tls() throws IOException {
        if (tls == null) {
            SSLFactory made = new SSLFactory(SSLFactory.Mode.CLIENT, conf);
            try {
                made.init();
            } catch (GeneralSecurityException e) {
                throw new IOException("The stores that ssl-client.xml names cannot be used: " + e.getMessage(), e);
            }
            tls = made;
        }
        return tls;
    }
}
