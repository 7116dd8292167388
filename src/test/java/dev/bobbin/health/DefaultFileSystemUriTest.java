package dev.bobbin.health;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefaultFileSystemUriTest {
    private final Configuration conf = new Configuration(false);

    @ParameterizedTest
    @CsvSource({
        "localhost:8020, no scheme",
        "hdfs://local host, not a URI",
        "hdfs:///, no valid host",
        "hdfs://name_node:8020, underscore",
        "file:///, cannot share"
    })
    void aMalformedUriIsNamed(String uri, String cause) {
        conf.set("fs.defaultFS", uri);

        assertThat(DefaultFileSystemUri.check(conf).toString())
                .startsWith("FAIL")
                .contains("fs.defaultFS", cause);
    }

    @Test
    void aNameServiceNeedsItsNameNodesAndItsFailoverProvider() {
        conf.set("fs.defaultFS", "hdfs://prod");
        conf.set("dfs.nameservices", "test, prod");
        conf.set("dfs.ha.namenodes.prod", "a,b");
        conf.set("dfs.namenode.rpc-address.prod.a", "127.0.0.1:1");
        assertThat(DefaultFileSystemUri.check(conf).detail())
                .contains("dfs.client.failover.proxy.provider.prod", "dfs.namenode.rpc-address.prod.b");

        conf.set("dfs.namenode.rpc-address.prod.b", "127.0.0.1:2");
        conf.set("dfs.client.failover.proxy.provider.prod", "Provider");
        assertThat(DefaultFileSystemUri.check(conf).ok()).isTrue();

        conf.set("fs.defaultFS", "hdfs://prod:9000");
        assertThat(DefaultFileSystemUri.check(conf).detail()).contains("has no port");
    }
}
