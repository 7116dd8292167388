package dev.bobbin.tasks.launcher;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/** The delegation tokens that a driver, and so its jobs, may have on a secure cluster. */
final class DriverTokens {
    /** With these, a driver's job could pose as the launcher. */
    private static final List<String> LAUNCHERS_OWN = Arrays.asList("YARN_AM_RM_TOKEN", "mapreduce.job", "Localizer");

    private DriverTokens() {}

    /** Without the secret keys, which are the launcher's too. */
    static void writeTo(java.nio.file.Path file) throws IOException {
        Credentials passed = new Credentials();
        for (Token<?> token :
                UserGroupInformation.getCurrentUser().getCredentials().getAllTokens()) {
            if (!LAUNCHERS_OWN.contains(token.getKind().toString())) {
                passed.addToken(token.getService(), token);
            }
        }
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(file))) {
            passed.writeTokenStorageToStream(out);
        }
    }

    /** With no ticket, Hadoop would name the driver after whichever account the NodeManager runs containers as. */
    static void adopt(String user) throws IOException {
        UserGroupInformation owner = UserGroupInformation.createRemoteUser(user);
        owner.addCredentials(UserGroupInformation.getLoginUser().getCredentials());
        UserGroupInformation.setLoginUser(owner);
    }
}
