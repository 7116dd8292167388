package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.result.Verdict;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a template is refused for when it is applied, and what its placeholders and parameters yield. */
class TemplateChecksTest extends JsonCase {
    private static final String WITH_PARAMS = """
            {'type': 'template', 'name': 't', 'params': {'p': 'acme', 'top': 20, 'glob': '*.log', 'paths': ['/a']},
             'schedule': {'cron': '@yearly', 'timeZone': 'Europe/Zurich'}, 'request': %s}""";

    private JsonNode filled(String request, String params) {
        answer(WITH_PARAMS.formatted(request));
        return answer(run(params)).get("request");
    }

    private static String run(String params) {
        return "{'type': 'run', 'template': 't', 'requestId': 'r', 'dryRun': true, 'time': '2026-03-30T02:30', 'params': {"
                + params + "}}";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {{time}}                             | 2026-03-30T02:30:00+02:00
            {{ date }}                           | 2026-03-30
            {{time-1d}}                          | 2026-03-29T03:30:00+02:00
            {{time-24h:yyyy-MM-dd HH:mm}}        | 2026-03-29 01:30
            {{date-1M+1d:yyyy/MM/dd}}            | 2026/03/01
            {{date:YYYY}}-W{{date:ww}}           | Y is the year of the week
            {{date:yyyymmdd}}                    | m is the minute
            {{date:yyyy-MM-DD}}                  | D is the day of the year
            {{date:%Y%m%d}}                      | In the pattern
            {{date-1m:yyyyMM}}                   | Write M for months
            ${YEAR}/${MONTH}                     | has one of Oozie's variables
            {{time-1day}}                        | with one of the units
            {{jobId}}/{{params.p}}/{{params.glob}} | r/acme/*.log
            {{{params.p}},b}                     | {acme,b}
            {{\\"{{\\"}}params.p}}               | {{params.p}}
            {{params.q}}                         | Did you mean 'p'?
            {{params.p}                          | half a placeholder
            {{today}}                            | Unknown placeholder {{today}}
            {{steps.a.outputPath}}               | Only a pipeline's steps
            """)
    void aPlaceholderYieldsItsValueOrAnErrorWhenTheTemplateIsApplied(String text, String expected) {
        Verdict applied = rest(WITH_PARAMS.formatted("{'type': 'tool', 'args': ['" + text + "']}"));

        if (Character.isLetter(expected.charAt(0)) && expected.contains(" ")) {
            assertThat(applied.error().message()).contains(expected);
        } else {
            assertThat(answer(run("")).at("/request/args/0").asText()).isEqualTo(expected);
        }
    }

    @Test
    void aStringThatIsOnePlaceholderTakesTheValuesType() {
        JsonNode request = filled(
                "{'type': 'count', 'top': '{{params.top}}', 'inputPaths': '{{params.paths}}'}",
                "'top': '5', 'paths': ['/b', '/c']");

        assertThat(request.toString()).contains("\"top\":5,", "\"inputPaths\":[\"/b\",\"/c\"]");
        assertThat(refusal(run("'top': 'many'"))).contains("must be a number");
        assertThat(refusal(run("'p': {'overwrite': true}"))).contains("must be text");
        assertThat(refusal(run("'partner': 'x'"))).contains("Unknown parameter 'partner'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /log/{{params.p}}/x       | *            | glob
            /log/{{params.p}}/x       | a{b,c}       | glob
            /log/{{params.p}}/x       | ../etc       | '..'
            /log/.{{params.p}}/x      | .            | '..'
            --dir={{params.p}}        | ../x         | '..'
            /out/{{params.p}}         | ""           | folder's name
            /out/{{params.p}}         | ./           | folder's name
            /log/{{params.p}}         | a,/secret    | second path
            {{params.p}}              | -libjars     | option
            grep {{params.p}}         | a --evil     | option
            {{params.p}}              | {{params.glob}} | glob
            """)
    void aParameterIsAValue(String text, String value, String addition) {
        answer(WITH_PARAMS.formatted("{'type': 'tool', 'args': ['" + text + "']}"));

        assertThat(refusal(run("'p': '" + value + "'"))).contains("INVALID_REQUEST", "params.p", addition);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-5", "a-b", "eu/west", "a..b", "Zürich & Co.", "a,b"})
    void anOrdinaryValuePasses(String value) {
        assertThat(filled("{'type': 'tool', 'args': ['{{params.p}}']}", "'p': '" + value + "'")
                        .at("/args/0")
                        .asText())
                .isEqualTo(value);
    }

    @Test
    void whatAPlaceholderYieldsIsNeverExpandedAgain() {
        answer(WITH_PARAMS.formatted("""
                {'type': 'pipeline', 'steps': [{'id': 'a', 'type': 'count'},
                  {'id': 'b', 'type': 'tool', 'labels': {'x': '{{params.p}} {{steps.a.outputPath}}'}}]}"""));
        accept("{'type': 'run', 'template': 't', 'requestId': 'r', 'params': {'p': '{{steps.a.jobId}}{{date}}'}}");
        succeed("r.a", "/{{time}}", Map.of());

        assertThat(job("r.b").request().labels()).containsEntry("x", "{{steps.a.jobId}}{{date}} /{{time}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'cron': '30 2 * *'                         | it has 4 fields
            'cron': '61 2 * * *'                       | is not valid
            'cron': '0 0 30 2 *'                       | never fires
            'cron': '*/90 * * * *'                     | cannot mean what it says
            'cron': '0 30 2 ? * 2'                     | Write their names
            'cron': '“30 2 * * *”'                     | a quotation mark
            'cron': '@reboot'                          | no such shorthand
            'cron': '0 0 0 1-7 * MON'                  | MON#1
            'cron': '@daily', 'timeZone': 'Europe/Zuerich' | Did you mean 'Europe/Zurich'?
            'cron': '@daily', 'timeZone': 'CST'        | Abbreviations are ambiguous
            'cron': '@daily', 'timezone': 'UTC'        | Did you mean 'timeZone'?
            'cron': '@daily', 'overlap': 'never'       | one of queue, skip, replace, allow
            'cron': '@daily', 'start': '2027-02-01', 'end': '2027-01-01' | no time from 'start' to 'end'
            """)
    void aBadScheduleIsRefusedWhenItIsApplied(String schedule, String message) {
        assertThat(refusal("{'type': 'template', 'name': 't', 'schedule': {" + schedule
                        + "}, 'request': {'type': 'tool'}}"))
                .contains("'schedule'", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'id': 'b', 'type': 'tool', 'after': ['c']}, {'id': 'c', 'type': 'tool'} | b waits for c waits for b
            {'id': 'a', 'type': 'tool'}                                | Two steps have the id 'a'
            {'type': 'tool'}                                           | Step 2 needs an 'id'
            {'id': 'b', 'type': 'pipeline'}                            | Step 'b': Unknown type
            {'id': 'b', 'type': 'tool', 'after': ['aa']}               | not a step. Did you mean 'a'?
            {'id': 'b', 'type': 'tool', 'memory': 'lots'}              | Step 'b': 'memory' must be a size
            {'id': 'b', 'type': 'count', 'outputPath': '/proc/{{date}}'} | FORBIDDEN
            {'id': 'b', 'type': 'count', 'inputFrom': 'a'}             | not an ftp-ingest job
            {'id': 'b', 'type': 'tool', 'name': 't'}                   | its pipeline's name
            {'id': 'b', 'type': 'tool', 'args': ['{{steps.x.jobId}}']} | Did you mean the step
            {'id': 'b', 'type': 'tool', 'args': ['{{steps.a.outputPth}}']} | will have no 'outputPth'
            {'id': 'b', 'type': 'tool', 'args': ['{{steps.b.jobId}}']} | b waits for b
            {'id': 'b', 'type': 'tool', 'labels': {'{{date}}': 'x'}}   | Only values can
            """)
    void aBadStepIsRefusedWhenItIsApplied(String steps, String message) {
        assertThat(refusal(WITH_PARAMS.formatted(
                        "{'type': 'pipeline', 'steps': [{'id': 'a', 'type': 'count'}, " + steps + "]}")))
                .contains(message);
    }

    @Test
    void aRequiredParameterHidesNoFaultOfTheTemplatesOwn() {
        String template =
                "{'type': 'template', 'name': 't', 'params': {'m': null}, 'request': {'type': 'tool', 'memory': '{{params.m}}'%s}}";

        assertThat(refusal(template.formatted(", 'maxAttempts': 99"))).contains("'maxAttempts' must be");
        assertThat(refusal(template.formatted(", 'argz': '{{params.m}}'"))).contains("Did you mean 'args'?");
        assertThat(refusal(template.formatted("}, 'schedule': {'cron': '@daily'")))
                .contains("m must have a default");
        answer(template.formatted(""));
        assertThat(refusal("{'type': 'run', 'template': 't'}")).contains("'m' has no default");
        accept("{'type': 'run', 'template': 't', 'params': {'m': '2G'}}");
    }

    @Test
    void whatRestShowsOfATemplateCanBeAppliedAgain() {
        ObjectNode shown = (ObjectNode) answer(WITH_PARAMS.formatted("{'type': 'tool'}"));

        assertThat(answer(shown.put("type", "template").toString())
                        .get("changed")
                        .asBoolean())
                .isFalse();
    }

    @Test
    void ifVersionReplacesOnlyTheVersionThatItNames() {
        String template =
                "{'type': 'template', 'name': 't', 'ifVersion': %d, 'request': {'type': 'tool', 'args': ['%s']}}";

        assertThat(refusal(template.formatted(-1, "a"))).contains("INVALID_REQUEST", "'ifVersion'");
        assertThat(refusal(template.formatted(1, "a"))).contains("CONFLICT", "does not exist");
        answer(template.formatted(0, "a"));
        assertThat(refusal(template.formatted(0, "b"))).contains("CONFLICT", "exists already", "by ann at " + now);
        assertThat(answer(template.formatted(1, "b")).get("version").asInt()).isEqualTo(2);
        assertThat(refusal(template.formatted(1, "c"))).contains("CONFLICT", "Version 2 was applied");
        assertThat(answer(template.formatted(1, "b")).get("changed").asBoolean())
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'type': 'backfill', 'template': 't', 'from': '2026-12-05', 'to': '2026-12-01'",
                "'type': 'backfill', 'template': 't', 'requestId': 'b'",
                "'type': 'run', 'template': 't', 'params': {'top': 'abc'}",
                "'type': 'run', 'template': 'absent'",
                "'type': 'template', 'name': 't', 'ifVersion': 0, 'request': {'type': 'tool'}",
                "'type': 'cancel', 'where': {'name': ''}"
            })
    void aRefusedDryRunIsRecordedOnlyOverKafka(String fields) {
        answer(WITH_PARAMS.formatted("{'type': 'tool'}"));

        refusal("{" + fields + ", 'dryRun': true}");
        assertThat(ended()).isEmpty();

        refusal("{" + fields + "}");
        produce("requests", "{" + fields + ", 'dryRun': true}");
        assertThat(ended()).hasSize(2).allMatch(end -> end.endsWith("=REJECTED"));
    }

    @Test
    void limitsRefuseBeforeTheWorkIsDone() {
        String steps = IntStream.range(0, 101)
                .mapToObj(number -> "{'id': 's" + number + "', 'type': 'tool'}")
                .collect(Collectors.joining(","));
        assertThat(refusal("{'type': 'pipeline', 'steps': [" + steps + "]}")).contains("at most 100 steps");
        assertThat(refusal("{'type': 'template', 'name': 't', 'params': {'p': '" + "x".repeat(100_000)
                        + "'}, 'request': {'type': 'tool', 'args': ['" + "{{params.p}}".repeat(10_000) + "']}}"))
                .startsWith("REQUEST_TOO_LARGE");

        restartWith(limits(20, 1_000, 1L << 40, 8 * 2_000));
        answer("{'type': 'template', 'name': 'one', 'request': {'type': 'tool'}}");
        assertThat(refusal("{'type': 'template', 'name': 'two', 'request': {'type': 'tool'}}"))
                .contains("share of the heap");
    }
}
