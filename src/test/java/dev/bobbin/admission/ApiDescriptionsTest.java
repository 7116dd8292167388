package dev.bobbin.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.jobtype.ingest.IngestSpec;
import dev.bobbin.jobtype.jar.JarSpec;
import dev.bobbin.jobtype.spark.SparkSpec;
import dev.bobbin.jobtype.wordcount.WordCountSpec;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.rest.ApiDescriptions;
import dev.bobbin.rest.ConsoleResource;
import dev.bobbin.rest.JobsResource;
import dev.bobbin.rest.LiveLogResource;
import dev.bobbin.rest.OperatingResource;
import dev.bobbin.rest.OutputResource;
import dev.bobbin.rest.TemplatesResource;
import dev.bobbin.rest.UploadsResource;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The descriptions are written by hand, so this fails when the code gains a field, a value or an address that they lack. */
class ApiDescriptionsTest {
    private final JsonNode openApi = ApiDescriptions.openApi("1");
    private final JsonNode schemas = openApi.at("/components/schemas");

    @Test
    void requestsHaveTheFieldsThatAdmissionReads() {
        assertDescribes("WordCountFields", WordCountSpec.class, CommonFields.class);
        assertDescribes("IngestRequest", IngestSpec.class, CommonFields.class);
        assertDescribes("JarRequest", JarSpec.class, CommonFields.class);
        assertDescribes("SparkRequest", SparkSpec.class, CommonFields.class);
        assertDescribes("PipelineRequest", PipelineAdmission.PipelineFields.class, CommonFields.class);
        assertDescribes("TemplateFields", TemplateAdmission.TemplateFields.class);
        assertDescribes("RunFields", TemplateRequests.TemplateName.class, TemplateRequests.RunFields.class);
        assertDescribes("BackfillFields", TemplateRequests.TemplateName.class, TemplateRequests.BackfillFields.class);
        assertDescribes("PauseFields", TemplateRequests.TemplateName.class, TemplateRequests.PauseFields.class);
        assertThat(fieldsOf("Schedule"))
                .containsExactlyElementsOf(components(ScheduleFields.class)
                        .map(RecordComponent::getName)
                        .toList());
        assertDescribes("CancelRequest", Admission.CancelFields.class);
        assertDescribes("CancelManyRequest", OperatorRequests.CancelManyFields.class);
        assertDescribes("MaintenanceRequest", OperatorRequests.MaintenanceFields.class);
        assertDescribes("RerunFields", Admission.RerunFields.class);
    }

    @Test
    void resultsHaveEveryFieldStatusAndErrorCode() {
        assertThat(fieldsOf("JobExecutionResult"))
                .containsAll(components(JobExecutionResult.class)
                        .map(RecordComponent::getName)
                        .filter(name -> !name.equals("details"))
                        .toList());
        assertValues(schemas.get("Status"), JobStatus.class);
        assertValues(schemas.get("ErrorCode"), ErrorCode.class);
    }

    @Test
    void everyAddressIsDescribedAndNoOther() {
        List<String> described = openApi.get("paths")
                .propertyStream()
                .flatMap(path -> Stream.of("get", "post", "put", "delete")
                        .filter(path.getValue()::has)
                        .map(method -> method + " " + path.getKey()))
                .toList();

        assertThat(Stream.of(
                                JobsResource.class,
                                ConsoleResource.class,
                                OperatingResource.class,
                                LiveLogResource.class,
                                OutputResource.class,
                                UploadsResource.class,
                                TemplatesResource.class)
                        .flatMap(resource -> Stream.of(resource.getMethods()))
                        .flatMap(ApiDescriptionsTest::addressOf))
                .containsExactlyInAnyOrderElementsOf(described);
    }

    @Test
    void topicsAreNamedWithTheInstallationsPrefix() {
        assertThat(ApiDescriptions.asyncApi("1", "etl").get("channels").findValuesAsText("address"))
                .containsExactly("etl.requests", "etl.results", "etl.events", "etl.dead-letter");
    }

    private static Stream<String> addressOf(Method method) {
        Path own = method.getAnnotation(Path.class);
        return Stream.of(method.getAnnotations())
                .flatMap(annotation ->
                        Stream.ofNullable(annotation.annotationType().getAnnotation(HttpMethod.class)))
                .map(verb -> verb.value().toLowerCase(Locale.ROOT) + " "
                        + method.getDeclaringClass().getAnnotation(Path.class).value()
                        + (own == null ? "" : "/" + own.value().replace(":.+", "")));
    }

    private void assertDescribes(String schema, Class<?>... records) {
        assertThat(fieldsOf(schema))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(Stream.of("type"), components(records).map(RecordComponent::getName))
                                .toList());
        components(records).filter(field -> field.getType().isEnum()).forEach(field -> {
            JsonNode property = schemas.get(schema).get("properties").get(field.getName());
            assertValues(
                    property.has("$ref")
                            ? openApi.at(property.get("$ref").asText().substring(1))
                            : property,
                    field.getType());
        });
    }

    private static void assertValues(JsonNode schema, Class<?> type) {
        assertThat(schema.get("enum"))
                .extracting(value -> value.asText().toUpperCase(Locale.ROOT))
                .containsExactlyInAnyOrderElementsOf(Stream.of(type.getEnumConstants())
                        .map(value -> ((Enum<?>) value).name())
                        .toList());
    }

    private List<String> fieldsOf(String schema) {
        return schemas.get(schema)
                .get("properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Stream<RecordComponent> components(Class<?>... records) {
        return Stream.of(records).flatMap(type -> Stream.of(type.getRecordComponents()));
    }
}
