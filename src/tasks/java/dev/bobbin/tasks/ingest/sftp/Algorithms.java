package dev.bobbin.tasks.ingest.sftp;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;

import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.ingest.remote.ServerAccess.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.common.BaseBuilder;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.cipher.BuiltinCiphers;
import org.apache.sshd.common.cipher.Cipher;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.common.kex.KeyExchangeFactory;
import org.apache.sshd.common.mac.BuiltinMacs;
import org.apache.sshd.common.signature.BuiltinSignatures;

/** The SSH algorithms for one server: the library's defaults, then the weak ones that the operator allows. */
@SuppressWarnings("deprecation") // The library marks weak algorithms so.
public final class Algorithms {
    // Each list has the least weak first. The library's cipher "none" is left out on purpose.
    private static final List<BuiltinDHFactories> WEAK_KEY_EXCHANGES =
            asList(BuiltinDHFactories.dhg14, BuiltinDHFactories.dhgex, BuiltinDHFactories.dhg1);
    private static final List<BuiltinSignatures> WEAK_SIGNATURES = Collections.singletonList(BuiltinSignatures.dsa);
    private static final List<BuiltinCiphers> WEAK_CIPHERS = asList(
            BuiltinCiphers.tripledescbc,
            BuiltinCiphers.blowfishcbc,
            BuiltinCiphers.arcfour256,
            BuiltinCiphers.arcfour128);
    private static final List<BuiltinMacs> WEAK_MACS =
            asList(BuiltinMacs.hmacsha196, BuiltinMacs.hmacmd5, BuiltinMacs.hmacmd596);

    private final ServerAccess access;
    private final List<String> allowed;

    Algorithms(ServerAccess access) {
        this.access = access;
        this.allowed = access.find(Setting.ALLOW_ALGORITHMS)
                .map(names -> asList(names.split(",", -1)))
                .orElse(Collections.emptyList());
    }

    /** The names of those that are off until the operator allows them. */
    public static List<String> weak() {
        return Stream.of(WEAK_KEY_EXCHANGES, WEAK_SIGNATURES, WEAK_CIPHERS, WEAK_MACS)
                .flatMap(kind -> NamedResource.getNameList(kind).stream())
                .collect(toList());
    }

    /** Defaults count too, because operators copy lists from the settings of other clients. */
    public static boolean isKnown(String name) {
        return weak().contains(name)
                || Stream.of(
                                BaseBuilder.DEFAULT_KEX_PREFERENCE,
                                BaseBuilder.DEFAULT_SIGNATURE_PREFERENCE,
                                BaseBuilder.DEFAULT_CIPHERS_PREFERENCE,
                                BaseBuilder.DEFAULT_MAC_PREFERENCE)
                        .anyMatch(kind -> NamedResource.getNameList(kind).contains(name));
    }

    /** The client's order decides, so a weak algorithm is used only with a server that has nothing better. */
    void applyTo(SshClient client) {
        List<KeyExchangeFactory> exchanges =
                WEAK_KEY_EXCHANGES.stream().map(ClientBuilder.DH2KEX).collect(toList());
        client.setKeyExchangeFactories(withAllowed(client.getKeyExchangeFactories(), exchanges));
        client.setSignatureFactories(withAllowed(client.getSignatureFactories(), WEAK_SIGNATURES));
        client.setMacFactories(withAllowed(client.getMacFactories(), WEAK_MACS));
        List<NamedFactory<Cipher>> ciphers = new ArrayList<>(client.getCipherFactories());
        ciphers.sort(Comparator.comparingInt(Algorithms::slowness));
        client.setCipherFactories(withAllowed(ciphers, WEAK_CIPHERS));
    }

    /** The JDK has processor instructions for AES, and GCM needs no separate MAC. The library's ChaCha20 is plain Java. */
    private static int slowness(NamedFactory<Cipher> cipher) {
        if (cipher.equals(BuiltinCiphers.aes128gcm) || cipher.equals(BuiltinCiphers.aes256gcm)) {
            return 0;
        }
        return cipher.equals(BuiltinCiphers.cc20p1305_openssh) ? 2 : 1;
    }

    private <T extends NamedResource> List<T> withAllowed(List<T> defaults, List<? extends T> weak) {
        List<T> all = new ArrayList<>(defaults);
        weak.stream().filter(algorithm -> isAllowed(algorithm.getName())).forEach(all::add);
        return all;
    }

    /** Whether the operator's setting names it. */
    boolean isAllowed(String name) {
        return allowed.contains(name);
    }

    /** The whole line for the operator's settings, with what it already holds. */
    String settingWith(Collection<String> more) {
        Set<String> names = new LinkedHashSet<>(allowed);
        names.addAll(more);
        return access.setting(Setting.ALLOW_ALGORITHMS) + "=" + String.join(",", names);
    }
}
