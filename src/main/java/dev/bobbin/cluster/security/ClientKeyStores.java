package dev.bobbin.cluster.security;

import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.ssl.FileBasedKeyStoresFactory;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.jboss.logging.Logger;

/**
 * Gives Hadoop's HTTPS clients, those of swebhdfs and the KMS, the cluster's {@code ssl-client.xml}. They look for it
 * only on the class path, which the configuration folder is not on.
 */
public final class ClientKeyStores extends FileBasedKeyStoresFactory {
    private static final String TRUST_STORE =
            resolvePropertyName(SSLFactory.Mode.CLIENT, SSL_TRUSTSTORE_LOCATION_TPL_KEY);

    // Hadoop makes this class itself, and passes it none of the service's configuration.
    private static volatile Configuration settings = new Configuration(false);

    public static File fileIn(String confDir, Configuration conf) {
        return new File(confDir, conf.getTrimmed(SSLFactory.SSL_CLIENT_CONF_KEY, SSLFactory.SSL_CLIENT_CONF_DEFAULT));
    }

    /** Leaves a cluster that has a factory of its own alone. */
    public static void use(File file, Configuration serviceConf) {
        String hadoops = FileBasedKeyStoresFactory.class.getName();
        if (!file.canRead()
                || !serviceConf
                        .getTrimmed(SSLFactory.KEYSTORES_FACTORY_CLASS_KEY, hadoops)
                        .equals(hadoops)) {
            return;
        }
        Configuration read = new Configuration(false);
        read.addResource(new Path(file.toURI()));
        String trustStore = read.get(TRUST_STORE, "");
        // A folder that was copied from a node often names a store that was not.
        if (!trustStore.isEmpty() && !new File(trustStore).canRead()) {
            Logger.getLogger(ClientKeyStores.class)
                    .warnf("%s is not used, and the JVM's trust store is: %s cannot be read.", file, trustStore);
            return;
        }
        settings = read;
        serviceConf.set(SSLFactory.KEYSTORES_FACTORY_CLASS_KEY, ClientKeyStores.class.getName());
    }

    @Override
    public void setConf(Configuration conf) {
        conf.addResource(settings);
        super.setConf(conf);
    }
}
