package dev.bobbin.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.request.RawRequest;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaskedRequestTest {
    private static final List<Charset> CHARSETS =
            List.of("UTF-8", "UTF-16", "UTF-16LE", "UTF-32BE", "UTF-32LE").stream()
                    .map(Charset::forName)
                    .toList();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ftp://me:hush@host/a                          | ftp://***@host/a
            ftp://:hush@host                              | ftp://***@host
            ftp://me:hu@sh@host                           | ftp://***@host
            ftp://me:@hush@host                           | ftp://***@host
            ftp://me@corp.example:hush@host               | ftp://***@host
            ftp://CORP\\\\me:hush@host                    | ftp://***@host
            ftp://me:hush hush@host                       | ftp://***@host
            ftp://me:hu\\"sh@host                         | ftp://***@host
            ftp://me:丢上😀@host                           | ftp://***@host
            ftp://me:1234@host                            | ftp://***@host
            s3a://KEY:hu/sh@bucket                        | s3a://***@bucket
            S3A://KEY:1/hush@bucket                       | S3A://***@bucket
            s3a:\\\\\\\\KEY:hush@bucket                   | s3a:\\\\\\\\***@bucket
            ftp:\\/\\/me:hush@host                        | ftp:\\/\\/***@host
            ftp:\\\\/\\\\/me:hush@host                    | ftp:\\\\/\\\\/***@host
            ftp\\u003a/\\u002Fme\\u003Ahush\\u0040host    | ftp\\u003a/\\u002F***\\u0040host
            hdfs://nn,ftp://a:hush@h,ftp://b:hush@i       | hdfs://nn,ftp://***@h,ftp://***@i
            jdbc:mysql://db/a?user=me&Password=hush&ssl=1 | jdbc:mysql://db/a?user=me&Password=***&ssl=1
            jdbc:h2:mem:a;pwd=hush                        | jdbc:h2:mem:a;pwd=***
            x", "password": "hu sh                        | x", "password": "***
            x", "server":"me:hush@host                    | x", "server":"***
            -Dfs.s3a.bucket.a.b.secret.key=hu/sh          | -Dfs.s3a.bucket.a.b.secret.key=***
            """)
    void onlyThePasswordChangesInAnyEncodingOfBrokenJson(String sent, String kept) {
        String around = "{ \"数据\\n\\q\" :\t[\"%s\", \"a@b\" \\u12";
        for (Charset charset : CHARSETS) {
            MaskedRequest masked = ofValue(around.formatted(sent).getBytes(charset));

            assertThat(new String(masked.raw().value(), charset)).isEqualTo(around.formatted(kept));
            assertThat(masked.valueHadPassword()).isTrue();
            assertThat(masked.raw().headers()).map(RawRequest.Header::name).containsExactly("bobbin-masked");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hdfs://nn:8020",
                "hdfs://nn:8020/mail/a@b",
                "hdfs:\\/\\/nn:8020\\/mail\\/a@b",
                "hdfs:\\\\\\\\nn:8020\\\\a@b",
                "hdfs://nn:8020,abfs://logs@account/a",
                "sftp://me@host:22/a@b",
                "sftp://me:@host",
                "ssh://git@host:team/repository@tag",
                "see http://wiki:8080, or ask a@b",
                "{\\\"url\\\":\\\"http://host:80\\\",\\\"mail\\\":\\\"a@b\\\"}",
                "pattern:\\\\w+:\\\\w+@",
                "jdbc:mysql://db/a?password=${env.PASSWORD}",
                "a;password=b"
            })
    void aRequestWithNoPasswordIsKeptAsItIs(String text) {
        for (Charset charset : CHARSETS) {
            RawRequest sent = RawRequest.capped(null, ("[\"" + text + "\", \"a@b\"]").getBytes(charset), List.of());

            assertThat(MaskedRequest.of(sent).raw()).isSameAs(sent);
        }
    }

    @Test
    void aLongTokenIsMaskedWhole() {
        assertThat(ofValue(utf8("https://me:" + "x".repeat(100_000) + "@host"))
                        .raw()
                        .value())
                .isEqualTo(utf8("https://***@host"));
    }

    @Test
    void theKeyAndTheHeadersAreMaskedToo() {
        byte[] uri = utf8("ftp://me:hush@host");
        MaskedRequest masked = MaskedRequest.of(RawRequest.capped(
                uri,
                null,
                List.of(new RawRequest.Header("source", uri), new RawRequest.Header("ftp://me:hush@host", null))));

        assertThat(masked.valueHadPassword()).isFalse();
        assertThat(masked.raw().key()).isEqualTo(utf8("ftp://***@host"));
        assertThat(masked.raw().headers())
                .map(header ->
                        header.name() + "=" + (header.value() == null ? null : new String(header.value(), UTF_8)))
                .containsExactly("bobbin-masked=true", "source=ftp://***@host", "ftp://***@host=null");
    }

    @ParameterizedTest
    @CsvSource({"ftp://me:hu, sh@host, ftp://***", "hdfs://nn:80, 20/a, hdfs://nn:80"})
    void aPasswordIsMaskedThoughTheSizeLimitCutsOffItsAtSign(String before, String after, String kept) {
        String padding = " ".repeat(RawRequest.MAX_VALUE_BYTES - before.length());

        RawRequest raw = ofValue(utf8(padding + before + after)).raw();

        assertThat(new String(raw.value(), UTF_8).strip()).isEqualTo(kept);
        assertThat(raw.truncated()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"://a:b", "ftp:\\a:", "://:p@", "@", "://?pwd", "://a:b c", "fs.s3a.bucket.", "\"server\":\"a:"})
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theLargestRecordIsMaskedInTimeAndStillFits(String repeated) {
        String text = "=@ ftp://me:hush@" + repeated.repeat(RawRequest.MAX_VALUE_BYTES / repeated.length());

        byte[] kept = ofValue(utf8(text)).raw().value();

        assertThat(kept.length).isLessThanOrEqualTo(RawRequest.MAX_VALUE_BYTES);
        assertThat(new String(kept, UTF_8).contains("hush")).isFalse();
    }

    private static MaskedRequest ofValue(byte[] value) {
        return MaskedRequest.of(RawRequest.capped(null, value, List.of()));
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
