package dev.bobbin.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PostsTest {
    /** With its overhead, 64 of these fill the room. */
    private static final byte[] BODY = new byte[252 << 10];

    private final Posts posts = new Posts(Duration.ofMinutes(1));

    @Test
    void aCallIsTurnedAwayWhileOthersFillTheRoomAndServedOnceTheyAreAnswered() {
        CompletableFuture<Response> verdict = new CompletableFuture<>();
        List<CompletableFuture<Response>> waiting =
                Stream.generate(() -> post(verdict)).limit(64).toList();

        Response refusal = post(accepted()).join();

        assertThat(refusal.getStatus()).isEqualTo(503);
        assertThat(refusal.getHeaderString("Retry-After")).isEqualTo("5");
        verdict.complete(Response.accepted().build());
        assertThat(waiting).allMatch(answer -> answer.join().getStatus() == 202);
        assertThat(post(accepted()).join().getStatus()).isEqualTo(202);
    }

    @Test
    void aCallThatFailsGivesItsRoomBack() {
        for (int i = 0; i < 100; i++) {
            CompletableFuture<Response> answer = posts.answer(BODY, body -> {
                        throw new IllegalStateException("refused");
                    })
                    .toCompletableFuture();

            assertThatThrownBy(answer::join).hasRootCauseMessage("refused");
        }
    }

    private CompletableFuture<Response> post(CompletableFuture<Response> verdict) {
        return posts.answer(BODY, body -> verdict).toCompletableFuture();
    }

    private static CompletableFuture<Response> accepted() {
        return CompletableFuture.completedFuture(Response.accepted().build());
    }
}
