package dev.bobbin.compatibility.extra;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;

/** A library that the driver needs. The store {@code open} can be used without the key. */
public final class VaultLock {
    public static final String SETTING = "fs.vault.private.key";
    public static final String KEY = "marker-vault-key";

    private VaultLock() {}

    static void check(String store, Configuration conf) throws IOException {
        if (!store.equals("open") && !Arrays.equals(conf.getPassword(SETTING), KEY.toCharArray())) {
            throw new AccessDeniedException(store);
        }
    }
}
