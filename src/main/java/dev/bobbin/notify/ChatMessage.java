package dev.bobbin.notify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import java.util.List;
import java.util.Map;

/** A result as the body that Slack's incoming webhooks take, and those of Mattermost and Rocket.Chat. */
final class ChatMessage {
    private static final int MAX_DETAIL = 1_500;

    private ChatMessage() {}

    static byte[] about(JsonNode result) {
        String id = code(result.path("requestId").asText(result.path("jobId").asText()));
        String tenant = result.path("tenant").asText();
        String named = tenant.equals(JobId.DEFAULT_TENANT) ? id : id + " of " + code(tenant);
        String status = result.path("status").asText();
        // The id of a rejected request can be that of another job, which is not affected.
        StringBuilder text = new StringBuilder("Bobbin: ")
                .append(
                        status.equals(JobStatus.REJECTED.name())
                                ? "a request with the id " + named + " was rejected."
                                : result.path("type").asText("request") + " " + named + " ended as " + status + ".");
        for (Map.Entry<String, String> fact : List.of(
                Map.entry("name", "Name"),
                Map.entry("submittedBy", "Submitted by"),
                Map.entry("cancelledBy", "Cancelled by"),
                Map.entry("outputPath", "Output"))) {
            if (result.has(fact.getKey())) {
                text.append('\n')
                        .append(fact.getValue())
                        .append(": ")
                        .append(code(result.get(fact.getKey()).asText()));
            }
        }
        if (result.has("error")) {
            text.append('\n')
                    .append(result.at("/error/code").asText())
                    .append(": ")
                    .append(code(result.at("/error/message").asText()));
        }
        return Json.write(Map.of("text", text));
    }

    /** Users' text is shown as code, with Slack's three escapes, so that it can make no link and mention nobody. */
    private static String code(String text) {
        return "`"
                + Texts.cap(text.isBlank() ? "-" : text, MAX_DETAIL)
                        .replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ")
                        .replace('`', '\'')
                        .replace("&", "&amp;")
                        .replace("<", "&lt;")
                        .replace(">", "&gt;")
                + "`";
    }
}
