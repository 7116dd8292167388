package dev.bobbin.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.bobbin.model.request.RawRequest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.CompressionType;
import org.apache.kafka.common.record.ControlRecordType;
import org.apache.kafka.common.record.EndTransactionMarker;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MemoryRecordsBuilder;
import org.apache.kafka.common.record.Record;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.record.SimpleRecord;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kafka's own reader is the judge of what the rewritten batches hold. */
class ExpansionTest {
    private static final Compression ZSTD = Compression.zstd().build();

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "SNAPPY", "LZ4", "ZSTD"})
    void fetchingOnFromAnyOffsetGivesEachRecordOnceAndWithinTheBudget(CompressionType codec) {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            List<MemoryRecords> log = randomLog(random, codec);
            long end = nextOffset(Iterables.getLast(log));
            long start = random.nextLong(end);
            int budget = 1 + random.nextInt(20_000);

            List<List<Object>> read = new ArrayList<>();
            long offset = start;
            while (offset < end) {
                MemoryRecords expanded =
                        new Expansion(RecordCaps.REQUESTS, budget).expand(fetch(log, offset, random), offset);

                assertThat(expanded.batches()).noneMatch(RecordBatch::isCompressed);
                assertThat(bytesBeforeTheLastStep(expanded, log))
                        .as("seed %d", seed)
                        .isLessThan(budget);
                assertThat(nextOffset(expanded)).as("seed %d", seed).isGreaterThan(offset);
                read.addAll(read(expanded, offset));
                offset = nextOffset(expanded);
            }

            assertThat(offset).as("seed %d", seed).isEqualTo(end);
            assertThat(read).as("seed %d", seed).isEqualTo(read(join(log), start));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "SNAPPY", "LZ4", "ZSTD"})
    void cuttingARequestChangesNothingInItsDeadLetter(CompressionType codec) {
        Random random = new Random(1);
        RecordCaps caps = RecordCaps.REQUESTS;
        Header trace = new RecordHeader("correlation-id", new byte[] {7});
        List<SimpleRecord> sent = new ArrayList<>();
        for (int over : new int[] {0, 1, 2, 500_000}) {
            sent.add(new SimpleRecord(1, bytes(random, caps.key() + over), null));
            sent.add(new SimpleRecord(1, null, Arrays.copyOf(bytes(random, 99), caps.value() + over), headers(trace)));
            Header large = new RecordHeader("h", new byte[caps.headers() - 33 + over]);
            sent.add(new SimpleRecord(1, null, new byte[1], headers(large)));
            sent.add(new SimpleRecord(1, null, new byte[1], headers(large, trace)));
            Header named = new RecordHeader("h".repeat(caps.headers() - 32 + over), null);
            sent.add(new SimpleRecord(1, null, new byte[1], headers(trace, named)));
        }
        Header[] many = IntStream.range(0, 100_000).mapToObj(i -> trace).toArray(Header[]::new);
        sent.add(new SimpleRecord(1, null, new byte[1], many));
        MemoryRecords fetched =
                MemoryRecords.withRecords(Compression.of(codec).build(), sent.toArray(SimpleRecord[]::new));

        List<Record> cut = Lists.newArrayList(
                new Expansion(caps, Long.MAX_VALUE).expand(fetched, 0).records());

        assertThat(cut).hasSameSizeAs(sent);
        for (Record original : fetched.records()) {
            Record record = cut.get((int) original.offset());
            assertThat(deadLetter(record).equals(deadLetter(original)))
                    .as("record %d", record.offset())
                    .isTrue();
            assertThat(record.keySize()).isEqualTo(Math.min(original.keySize(), caps.key() + 1));
            assertThat(record.valueSize()).isEqualTo(Math.min(original.valueSize(), caps.value() + 1));
            assertThat(record.sizeInBytes() - record.keySize() - record.valueSize())
                    .isLessThan(2 * caps.headers() + 100);
        }
    }

    @Test
    void theLargestRecordOfBobbinsOwnTopicsStaysWhole() {
        MemoryRecords fetched = MemoryRecords.withRecords(ZSTD, new SimpleRecord(new byte[Topics.MAX_RECORD_BYTES]));

        assertThat(new Expansion(RecordCaps.OWN_TOPICS, 1).expand(fetched, 0).records())
                .extracting(Record::valueSize)
                .containsExactly(Topics.MAX_RECORD_BYTES);
    }

    @Test
    void aDamagedBatchReachesTheConsumerAsItIsAfterTheSoundOnes() {
        MemoryRecords sound = MemoryRecords.withRecords(0, ZSTD, new SimpleRecord(new byte[10]));
        MemoryRecords damaged = MemoryRecords.withRecords(1, ZSTD, new SimpleRecord(new byte[10]));
        // A byte of the base timestamp, which only the checksum can show to be wrong.
        damaged.buffer().put(30, (byte) 1);
        Expansion expansion = new Expansion(RecordCaps.REQUESTS, 1_000);

        assertThat(read(expansion.expand(join(List.of(sound, damaged)), 0), 0)).isEqualTo(read(sound, 0));
        assertThat(expansion.expand(damaged, 1)).isSameAs(damaged);
    }

    /** Has the gaps that compaction leaves, transaction markers, and some uncompressed batches. */
    private static List<MemoryRecords> randomLog(Random random, CompressionType codec) {
        List<MemoryRecords> log = new ArrayList<>();
        long offset = random.nextInt(10);
        for (int epoch = 1 + random.nextInt(6); epoch > 0; epoch--) {
            long producer = random.nextInt(100);
            boolean transactional = random.nextBoolean();
            MemoryRecordsBuilder batch = new MemoryRecordsBuilder(
                    ByteBuffer.allocate(1_024),
                    RecordBatch.MAGIC_VALUE_V2,
                    random.nextInt(5) == 0
                            ? Compression.NONE
                            : Compression.of(codec).build(),
                    random.nextBoolean() ? TimestampType.CREATE_TIME : TimestampType.LOG_APPEND_TIME,
                    offset,
                    random.nextInt(1_000_000),
                    producer,
                    (short) random.nextInt(9),
                    random.nextInt(1_000),
                    transactional,
                    false,
                    epoch,
                    Integer.MAX_VALUE);
            for (int records = 1 + random.nextInt(20); records > 0; records--) {
                offset += random.nextInt(3);
                Header[] headers = IntStream.range(0, random.nextInt(4))
                        .mapToObj(i -> new RecordHeader("é".repeat(i), bytesOrNull(random, 40)))
                        .toArray(Header[]::new);
                batch.appendWithOffset(
                        offset++,
                        random.nextLong(1L << 42),
                        bytesOrNull(random, 40),
                        bytesOrNull(random, 4_000),
                        headers);
            }
            offset += random.nextInt(3);
            batch.overrideLastOffset(offset - 1);
            log.add(batch.build());
            if (transactional) {
                ControlRecordType end = random.nextBoolean() ? ControlRecordType.ABORT : ControlRecordType.COMMIT;
                log.add(MemoryRecords.withEndTransactionMarker(
                        offset++, 5, epoch, producer, (short) 0, new EndTransactionMarker(end, 0)));
            }
        }
        return log;
    }

    /** As a broker answers: from the batch that holds the offset, which is whole, to anywhere. */
    private static MemoryRecords fetch(List<MemoryRecords> log, long offset, Random random) {
        List<MemoryRecords> rest =
                log.stream().filter(batch -> nextOffset(batch) > offset).toList();
        ByteBuffer bytes = join(rest).buffer();
        return MemoryRecords.readableRecords(
                bytes.limit(random.nextInt(rest.get(0).sizeInBytes(), bytes.limit() + 1)));
    }

    private static MemoryRecords join(List<MemoryRecords> batches) {
        ByteBuffer joined = ByteBuffer.allocate(
                batches.stream().mapToInt(MemoryRecords::sizeInBytes).sum());
        batches.forEach(batch -> joined.put(batch.buffer()));
        return MemoryRecords.readableRecords(joined.flip());
    }

    private static List<List<Object>> read(MemoryRecords records, long from) {
        List<List<Object>> read = new ArrayList<>();
        for (RecordBatch batch : records.batches()) {
            batch.ensureValid();
            for (Record record : batch) {
                if (record.offset() >= from) {
                    read.add(Arrays.asList(
                            record.offset(),
                            record.timestamp(),
                            record.sequence(),
                            record.key(),
                            record.value(),
                            List.of(record.headers()),
                            batch.timestampType(),
                            batch.producerId(),
                            batch.producerEpoch(),
                            batch.isTransactional(),
                            batch.isControlBatch(),
                            batch.partitionLeaderEpoch()));
                }
            }
        }
        return read;
    }

    /** The last step is one record, or one batch that was never compressed and is passed on whole. */
    private static int bytesBeforeTheLastStep(MemoryRecords expanded, List<MemoryRecords> log) {
        RecordBatch last = Iterables.getLast(expanded.batches());
        boolean whole = Iterables.any(
                join(log).batches(), batch -> batch.baseOffset() == last.baseOffset() && !batch.isCompressed());
        List<Record> records = Lists.newArrayList(expanded.records());
        int bytes = 0;
        for (Record record : records.subList(0, Math.max(records.size() - 1, 0))) {
            if (!whole || record.offset() < last.baseOffset()) {
                bytes += Math.max(record.valueSize(), 0);
            }
        }
        return bytes;
    }

    private static List<Object> deadLetter(Record record) {
        RawRequest raw = RawRequest.capped(
                Utils.toNullableArray(record.key()),
                Utils.toNullableArray(record.value()),
                Stream.of(record.headers())
                        .map(header -> new RawRequest.Header(header.key(), header.value()))
                        .toList());
        return Arrays.asList(
                Utils.wrapNullable(raw.key()),
                Utils.wrapNullable(raw.value()),
                raw.headers().stream()
                        .map(header -> new RecordHeader(header.name(), header.value()))
                        .toList(),
                raw.truncated());
    }

    private static long nextOffset(MemoryRecords records) {
        return Iterables.getLast(records.batches()).nextOffset();
    }

    private static Header[] headers(Header... headers) {
        return headers;
    }

    private static byte[] bytesOrNull(Random random, int bound) {
        return random.nextInt(8) == 0 ? null : bytes(random, random.nextInt(bound));
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
