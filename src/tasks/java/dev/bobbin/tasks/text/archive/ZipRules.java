package dev.bobbin.tasks.text.archive;

import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.text.charset.TextForm;
import dev.bobbin.tasks.text.read.TextFile;
import java.io.IOException;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** What holds for a zip archive however it is read. */
final class ZipRules {
    private ZipRules() {}

    /** Older Windows tools write backslashes. Returns null for a folder. */
    static @Nullable String pathOf(String name, TextFile archive, boolean first) throws TaskException {
        String slashed = name.replace('\\', '/');
        if (slashed.equals("[Content_Types].xml") || (first && slashed.equals("mimetype"))) {
            throw TextForm.binary(archive, "an Office document or an e-book");
        }
        return slashed.endsWith("/") ? null : MemberNames.path(slashed);
    }

    static TaskException encrypted(TextFile member) {
        return member.unreadable("is encrypted. Leave it out, or zip it without a password.", null);
    }

    static TaskException unknownMethod(TextFile member, int method) {
        return member.unreadable(
                "is compressed by zip's method " + method + ", which cannot be read here. Zip it with deflate.", null);
    }

    static IOException wrongChecksum() {
        return new ZipException("a member's checksum or size is wrong");
    }
}
