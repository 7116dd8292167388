package dev.bobbin.rest;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.HttpServerOptions;
import jakarta.inject.Singleton;

/**
 * Keeps HTTP/2 to TLS. Java's own client asks for an upgrade with its first call, and Vert.x reads the body of such a call
 * without flow control, so an upload would pile up in memory. A client whose upgrade is ignored goes on with HTTP/1.1.
 */
@Singleton
final class PlainHttp implements HttpServerOptionsCustomizer {
    @Override
    public void customizeHttpServer(HttpServerOptions options) {
        options.setHttp2ClearTextEnabled(false);
    }
}
