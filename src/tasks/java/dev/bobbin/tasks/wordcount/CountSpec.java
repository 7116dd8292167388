package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.protocol.Tokenizer;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** What the service tells a word count's tasks. */
public final class CountSpec {
    private static final String KEY = "bobbin.wordcount.spec";

    public @Nullable Charset charset;
    public List<String> preferredCharsets = Collections.emptyList();
    public Tokenizer tokenizer = Tokenizer.WORDS;
    public boolean lowercase;
    public List<String> stopWords = Collections.emptyList();
    public List<String> userWords = Collections.emptyList();
    public List<String> include = Collections.emptyList();
    public List<String> exclude = Collections.emptyList();
    /** The most members of archives in the job. */
    public int maxMembers = Integer.MAX_VALUE;

    public long minCount;
    public int top;
    public int maxWordLength;
    public int threads = 1;
    public final Path output;

    public CountSpec(Path output) {
        this.output = output;
    }

    static CountSpec of(Configuration conf) throws IOException {
        byte[] bytes = Base64.getDecoder().decode(conf.getRaw(KEY));
        DataInputBuffer in = new DataInputBuffer();
        in.reset(bytes, bytes.length);
        CountSpec spec = new CountSpec(new Path(URI.create(in.readUTF())));
        String charset = in.readUTF();
        spec.charset = charset.isEmpty() ? null : Charset.forName(charset);
        spec.preferredCharsets = Arrays.asList(WritableUtils.readStringArray(in));
        spec.tokenizer = Tokenizer.valueOf(in.readUTF());
        spec.lowercase = in.readBoolean();
        spec.stopWords = Arrays.asList(WritableUtils.readStringArray(in));
        spec.userWords = Arrays.asList(WritableUtils.readStringArray(in));
        spec.include = Arrays.asList(WritableUtils.readStringArray(in));
        spec.exclude = Arrays.asList(WritableUtils.readStringArray(in));
        spec.maxMembers = in.readInt();
        spec.minCount = in.readLong();
        spec.top = in.readInt();
        spec.maxWordLength = in.readInt();
        spec.threads = in.readInt();
        return spec;
    }

    public void storeIn(Configuration conf) throws IOException {
        DataOutputBuffer out = new DataOutputBuffer();
        out.writeUTF(output.toUri().toString());
        out.writeUTF(charset == null ? "" : charset.name());
        WritableUtils.writeStringArray(out, preferredCharsets.toArray(new String[0]));
        out.writeUTF(tokenizer.name());
        out.writeBoolean(lowercase);
        WritableUtils.writeStringArray(out, stopWords.toArray(new String[0]));
        WritableUtils.writeStringArray(out, userWords.toArray(new String[0]));
        WritableUtils.writeStringArray(out, include.toArray(new String[0]));
        WritableUtils.writeStringArray(out, exclude.toArray(new String[0]));
        out.writeInt(maxMembers);
        out.writeLong(minCount);
        out.writeInt(top);
        out.writeInt(maxWordLength);
        out.writeInt(threads);
        conf.set(KEY, Base64.getEncoder().encodeToString(Arrays.copyOf(out.getData(), out.getLength())));
    }
}
