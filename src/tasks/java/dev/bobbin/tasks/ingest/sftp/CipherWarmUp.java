package dev.bobbin.tasks.ingest.sftp;

import org.apache.sshd.common.cipher.BuiltinCiphers;
import org.apache.sshd.common.cipher.Cipher;

/**
 * The JVM uses the processor's instructions for AES-GCM only after some thousands of calls, and until then the cipher
 * is twenty times slower. With full packets that lasts for hundreds of megabytes. With tiny ones it takes 0.1 s.
 */
final class CipherWarmUp {
    /** A smaller download is over before the warm-up has paid off. */
    static final long WORTHWHILE_BYTES = 1 << 20;

    private static final int PACKETS = 20_000;
    private static final int PACKET_BYTES = 48;

    private static boolean done;

    private CipherWarmUp() {}

    /** Other threads wait here, which leaves the processors to the compiler. */
    static synchronized void once() {
        if (done) {
            return;
        }
        done = true;
        try {
            Cipher cipher = BuiltinCiphers.aes128gcm.create();
            cipher.init(Cipher.Mode.Encrypt, new byte[cipher.getKdfSize()], new byte[cipher.getIVSize()]);
            byte[] packet = new byte[Integer.BYTES + PACKET_BYTES + cipher.getAuthenticationTagSize()];
            for (int count = 0; count < PACKETS; count++) {
                cipher.updateWithAAD(packet, 0, Integer.BYTES, PACKET_BYTES);
            }
        } catch (Exception e) {
            // This JVM has no such cipher, so no connection uses it.
        }
    }
}
