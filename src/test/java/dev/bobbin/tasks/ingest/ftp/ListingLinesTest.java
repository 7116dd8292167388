package dev.bobbin.tasks.ingest.ftp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteEntry.Kind;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingLinesTest {
    private static final LocalDate TODAY = LocalDate.parse("2025-01-10");

    @ParameterizedTest
    @CsvSource(delimiter = '|', ignoreLeadingAndTrailingWhitespace = false, textBlock = """
            -rw-r--r--    1 1000     1000         1234 Jan 05  2020 a.txt|a.txt|FILE|1234|2020-01-05T00:00:00Z
            -rw-r--r-- 1 ftp 0 1234 Dec 24 18:30 last year|last year|FILE|1234|2024-12-24T18:30:00Z
            -rw-r--r-- 1 ftp ftp 7 Feb 29 10:00 leap|leap|FILE|7|2024-02-29T10:00:00Z
            -rw-r--r--. 1 root 12 Jan 11 00:30 a day ahead|a day ahead|FILE|12|2025-01-11T00:30:00Z
            -rw-r--r--+ 1 a domain users 5 5月 20 10:15 报告.txt|报告.txt|FILE|5|2024-05-20T10:15:00Z
            -rw-r--r-- 1 a b 5 12月 3日 2003年 x|x|FILE|5|2003-12-03T00:00:00Z
            -rw-r--r-- 1 a b 5 五月 20 10:15 x|x|FILE|5|
            -rw-r--r-- 1 a b 5 20. Mär 2021 x|x|FILE|5|
            -rw-r--r-- 1 a b 5 2021-03-04 05:06 x|x|FILE|5|2021-03-04T05:06:00Z
            -rw-r--r-- 1 a b 5 Jan 1 2020 x 9 Feb 2 2021 y|x 9 Feb 2 2021 y|FILE|5|2020-01-01T00:00:00Z
            -rw-r--r-- 1 a b 5 Jan 1 2020   spaced |  spaced |FILE|5|2020-01-01T00:00:00Z
            drwxrwsr-t 2 a b 4096 Jan 1 2020 d|d|FOLDER|4096|2020-01-01T00:00:00Z
            lrwxrwxrwx 1 a b 2 Jan 1 2020 up -> ..|up|LINK|2|2020-01-01T00:00:00Z
            prw-r--r-- 1 a b 0 Jan 1 2020 pipe|pipe|SPECIAL|0|2020-01-01T00:00:00Z
            05-20-24  12:15AM          5000000000 a b.txt|a b.txt|FILE|5000000000|2024-05-20T00:15:00Z
            05-20-2024  14:15       <DIR>          logs|logs|FOLDER|0|2024-05-20T14:15:00Z
            FILE.TXT;1  2/3  20-MAY-2024|FILE.TXT;1  2/3  20-MAY-2024|GARBLED|0|
            """)
    void readsTheLinesOfList(String line, String name, Kind kind, long size, Instant time) {
        assertThat(ListingLines.human(line, TODAY).orElseThrow())
                .extracting(RemoteEntry::name, RemoteEntry::kind, RemoteEntry::size, RemoteEntry::time)
                .containsExactly(name, kind, size, time == null ? RemoteEntry.UNKNOWN_TIME : time.toEpochMilli());
    }

    @Test
    void passesOverTotalsAndKnowsAFoldersOwnEntry() {
        assertThat(ListingLines.human("total 12", TODAY)).isEmpty();
        assertThat(ListingLines.human("总用量 8K", TODAY)).isEmpty();
        assertThat(ListingLines.machine("Type=cdir;modify=20240101000000; /out"))
                .hasValueSatisfying(own -> assertThat(own.isSelfOrParent()).isTrue());
    }

    @Test
    void readsFactsInAnyCaseAndOrder() {
        assertThat(ListingLines.machine("Size=5;Modify=20240229101530.25;Type=File;  a; b=c")
                        .orElseThrow())
                .extracting(RemoteEntry::name, RemoteEntry::size, RemoteEntry::time)
                .containsExactly(
                        " a; b=c", 5L, Instant.parse("2024-02-29T10:15:30.250Z").toEpochMilli());
        assertThat(ListingLines.machine("type=OS.unix=slink:/x;size=2; up")
                        .orElseThrow()
                        .kind())
                .isEqualTo(Kind.LINK);
        assertThat(ListingLines.machine("type=file; no size").orElseThrow().kind())
                .isEqualTo(Kind.GARBLED);
    }

    @Test
    void noOwnerSizeOrNameIsMistakenForAnother() {
        List<String> words = List.of("0", "12", "1000", "2020", "Jan", "ftp", "10:15", "", "5月", "->", "x");
        Random random = new Random(2);
        for (int round = 0; round < 20_000; round++) {
            String name = random.ints(1 + random.nextInt(8), 0, words.size())
                            .mapToObj(words::get)
                            .collect(Collectors.joining(" "))
                    + ".";
            long size = random.nextLong(1L << random.nextInt(1, 40));
            String line = "-rw-r--r-- %d %s %s %d Mar %2d %s %s"
                    .formatted(
                            1 + random.nextInt(20),
                            words.get(random.nextInt(6)),
                            words.get(random.nextInt(6)),
                            size,
                            1 + random.nextInt(31),
                            random.nextBoolean() ? " 2021" : "09:05",
                            name);

            assertThat(ListingLines.human(line, TODAY).orElseThrow())
                    .as(line)
                    .extracting(RemoteEntry::name, RemoteEntry::size)
                    .containsExactly(name, size);
        }
    }
}
