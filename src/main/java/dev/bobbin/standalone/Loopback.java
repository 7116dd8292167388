package dev.bobbin.standalone;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Ports on this machine's loopback address. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    private Loopback() {}

    public static int freePort() throws IOException {
        return bind(0);
    }

    static boolean isFree(int port) {
        try {
            return bind(port) == port;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }

    private static int bind(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            return socket.getLocalPort();
        }
    }
}
