package dev.bobbin.tasks.ingest.sftp;

import static java.util.stream.Collectors.toList;
import static org.apache.sshd.common.kex.KexProposalOption.ALGORITHMS;
import static org.apache.sshd.common.kex.KexProposalOption.C2SENC;
import static org.apache.sshd.common.kex.KexProposalOption.C2SMAC;
import static org.apache.sshd.common.kex.KexProposalOption.S2CENC;
import static org.apache.sshd.common.kex.KexProposalOption.S2CMAC;
import static org.apache.sshd.common.kex.KexProposalOption.SERVERKEYS;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.sshd.common.cipher.BuiltinCiphers;
import org.apache.sshd.common.kex.KexProposalOption;

/**
 * Compares the algorithms that the two sides proposed. The library stops at the first kind that has none in common;
 * this names every such kind, so that the operator changes the setting once.
 */
final class Mismatch {
    // The server chooses this text, and a job's error is cut off at its end, where the remedy is.
    private static final int LONGEST_OFFER = 400;

    private final Map<KexProposalOption, String> ours;
    private final Map<KexProposalOption, String> theirs;

    Mismatch(Map<KexProposalOption, String> ours, Map<KexProposalOption, String> theirs) {
        this.ours = new EnumMap<>(ours);
        this.theirs = new EnumMap<>(theirs);
    }

    /** Sentences with the cause and the remedy, or nothing if the proposals do match. */
    Optional<String> explain(Algorithms algorithms) {
        // Sets, because the two directions nearly always have the same lists.
        Set<String> sentences = new LinkedHashSet<>();
        Set<String> toAllow = new LinkedHashSet<>();
        for (Map.Entry<KexProposalOption, String> kind : kindsNeeded().entrySet()) {
            List<String> offered = names(theirs, kind.getKey());
            List<String> wanted = names(ours, kind.getKey());
            if (!Collections.disjoint(offered, wanted)) {
                continue;
            }
            String offer = "For " + kind.getValue() + " it offers only " + shown(offered);
            Optional<String> leastWeak =
                    Algorithms.weak().stream().filter(offered::contains).findFirst();
            leastWeak.ifPresent(toAllow::add);
            sentences.add(
                    leastWeak.isPresent()
                            ? offer + "."
                            : offer + ", which Bobbin does not support: ask the server's operator to enable one of "
                                    + shown(wanted) + ".");
        }
        if (!toAllow.isEmpty()) {
            sentences.add("Weak algorithms are off by default. If the server cannot be updated, set "
                    + algorithms.settingWith(toAllow));
        }
        return sentences.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", sentences));
    }

    private Map<KexProposalOption, String> kindsNeeded() {
        Map<KexProposalOption, String> kinds = new EnumMap<>(KexProposalOption.class);
        kinds.put(ALGORITHMS, "key exchange");
        kinds.put(SERVERKEYS, "its host key");
        kinds.put(C2SENC, "the cipher");
        kinds.put(S2CENC, "the cipher");
        if (needsMac(C2SENC)) {
            kinds.put(C2SMAC, "the MAC");
        }
        if (needsMac(S2CENC)) {
            kinds.put(S2CMAC, "the MAC");
        }
        return kinds;
    }

    /** GCM and ChaCha20-Poly1305 authenticate packets themselves. */
    private boolean needsMac(KexProposalOption cipher) {
        return names(ours, cipher).stream()
                .filter(names(theirs, cipher)::contains)
                .findFirst()
                .map(BuiltinCiphers::fromFactoryName)
                .map(chosen -> chosen.getAuthenticationTagSize() == 0)
                .orElse(true);
    }

    private static List<String> names(Map<KexProposalOption, String> proposal, KexProposalOption kind) {
        // The list of key exchanges also carries flags for protocol extensions.
        return Arrays.stream(proposal.getOrDefault(kind, "").split(",", -1))
                .filter(name -> !name.startsWith("ext-info-") && !name.startsWith("kex-strict-"))
                .collect(toList());
    }

    private static String shown(List<String> names) {
        String text = String.join(", ", names).replaceAll("[^ -~]", "?");
        return text.length() > LONGEST_OFFER ? text.substring(0, LONGEST_OFFER) + "..." : text;
    }
}
