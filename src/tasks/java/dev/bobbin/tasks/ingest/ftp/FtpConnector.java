package dev.bobbin.tasks.ingest.ftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.ingest.remote.Connector;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.ingest.remote.ServerAccess.Protocol;
import dev.bobbin.tasks.ingest.remote.ServerAccess.Setting;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Logs in over FTP, with explicit TLS, implicit TLS or none. */
public final class FtpConnector implements Connector {
    // A full server and a wrong password can both be a 530.
    private static final Pattern FULL = Pattern.compile(
            "(?i)too many (?!.*(fail|attempt))|max\\w* (\\w+ ){0,3}(client|user|connection|session|login)s?\\b(?! attempt)"
                    + "|(connection|session|user) limit|already (connected|logged)|try (again )?later");

    private final ServerAccess access;
    private final Dialect dialect = new Dialect();

    public FtpConnector(ServerAccess access) {
        this.access = access;
    }

    @Override
    public RemoteServer connect() throws IOException {
        Tls tls = access.protocol() == Protocol.FTP ? null : new Tls(access);
        Control control = new Control(access, dialect, tls);
        boolean ready = false;
        try {
            greet(control);
            logIn(control);
            if (tls != null) {
                control.ask("PBSZ 0");
                require(control.ask("PROT P"), "to encrypt data", "Enable TLS for its data connections.");
            }
            Map<String, String> features = features(control.ask("FEAT"));
            if (features.containsKey("UTF8") && access.charset().equals(UTF_8)) {
                control.ask("OPTS UTF8 ON");
            }
            require(control.ask("TYPE I"), "binary transfers", "Allow them for this account.");
            DataChannel data = new DataChannel(access, dialect, control, tls);
            RemoteServer server = new FtpConnection(access, dialect, control, data, features);
            ready = true;
            return server;
        } catch (SSLException e) {
            throw explain(e);
        } finally {
            if (!ready) {
                control.abort();
            }
        }
    }

    private void greet(Control control) throws IOException {
        require(control.open(), "the connection", "Ask its operator to allow this address.");
        if (access.protocol() == Protocol.FTPES) {
            require(control.ask("AUTH TLS"), "TLS", "Enable it there, or check " + access.setting(Setting.URL) + ".");
            control.startTls();
        }
    }

    private void logIn(Control control) throws IOException {
        Reply reply = control.ask("USER " + access.find(Setting.USERNAME).orElse("anonymous"));
        if (reply.code == 331) {
            reply = control.ask("PASS " + access.find(Setting.PASSWORD).orElse("anonymous@"));
        }
        require(
                reply,
                "the login",
                "Check " + access.setting(Setting.USERNAME) + " and " + access.setting(Setting.PASSWORD) + ".");
    }

    private void require(Reply reply, String what, String remedy) throws RemoteException {
        if (!reply.isDone()) {
            String words = access.withoutPassword(reply.toString());
            String message = "The " + access + " refused " + what + ": " + words;
            throw reply.code / 100 == 4 || FULL.matcher(words).find()
                    ? RemoteException.passing(message)
                    : RemoteException.permanent(message + " " + remedy);
        }
    }

    private static Map<String, String> features(Reply reply) {
        Map<String, String> features = new HashMap<>();
        for (String line : reply.isDone() ? reply.lines : Collections.<String>emptyList()) {
            String[] words = line.replaceFirst("^211-", "").trim().split("\\s+", 2);
            features.put(words[0].toUpperCase(Locale.ROOT), words.length > 1 ? words[1] : "");
        }
        return features;
    }

    private IOException explain(SSLException fault) {
        for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return RemoteException.permanent("The certificate of " + access + " is not trusted: "
                        + cause.getMessage() + ". Name a PEM file with it or its authority in "
                        + access.setting(Setting.CERTIFICATE) + ". If it was issued to another host name, give that in "
                        + access.setting(Setting.CERTIFICATE_NAME) + ".");
            }
        }
        return RemoteException.passing(
                "TLS with " + access + " failed: " + fault.getMessage() + ". In " + access.setting(Setting.URL)
                        + ", ftpes:// is explicit TLS (usually port 21) and ftps:// implicit (990).");
    }

    @Override
    public void close() {}
}
