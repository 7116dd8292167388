package dev.bobbin.jobtype.wordcount.output;

import dev.bobbin.hadoop.Location;
import dev.bobbin.testing.TestHadoop;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class PublisherTest {
    @TempDir
    Path folder;

    @Nested
    class WrittenOnTheDisk extends PublisherContract {
        @BeforeEach
        void useDisk() {
            use(TestHadoop.local(folder), at("attempts"), at("outputs"), true);
        }
    }

    @Nested
    class CopiedToTheDisk extends PublisherContract {
        @BeforeEach
        void useDisk() {
            use(TestHadoop.local(folder), at("attempts"), at("outputs"), false);
        }
    }

    private Location at(String name) {
        return Location.onDisk(folder.resolve(name));
    }
}
