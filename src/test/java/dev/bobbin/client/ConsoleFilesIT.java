package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uploading files to count, and searching and downloading a result. */
class ConsoleFilesIT extends ConsoleCase {
    @Test
    void filesThatAreDroppedOrChosenAreCountedOnceAndTheResultIsSearchedAndDownloaded(@TempDir Path disk)
            throws IOException {
        Path chosen = Files.writeString(disk.resolve("报告 [1], #2.txt"), "apple apple pineapple pear");
        open("#/new");
        browser.one("[type=file]").sendKeys(chosen.toString());
        browser.sees(".drop", "Added " + chosen.getFileName());
        for (int drops = 0; drops < 2; drops++) {
            browser.evaluate("""
                    const dataTransfer = new DataTransfer();
                    dataTransfer.items.add(new File(['apple Applet'], arguments[0]));
                    document.querySelector('h1').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }))""", HTML + ".txt");
        }
        browser.until(() -> assertThat(browser.texts(".drop [role=status] > *"))
                .hasSize(3)
                .allMatch(line -> line.startsWith("Added")));
        assertThat(browser.valueOf("inputPaths").lines()).hasSize(2);
        browser.evaluate("""
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([], 'huge.txt'));
                dataTransfer.items.add(new File([], 'later.txt'));
                Object.defineProperty(dataTransfer.files[0], 'size', { value: 2 ** 40 });
                document.querySelector('h1').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }))""");
        browser.sees(".drop", "Not uploaded: huge.txt. A file may have", "Added later.txt");
        fitsAPhone("upload");
        browser.tabTo("Engine").type("By");
        browser.fill("outputPath", "counts").type(ENTER);
        assertThat(rest.job(seesJob("SUCCEEDED")).at("/request/engine").asText())
                .isEqualTo("auto");

        browser.fill("word", " APPLE").sees("[data-key='All words']", "3 words with “APPLE”");
        assertThat(browser.texts("[data-key='All words'] tr"))
                .map(row -> row.strip().replaceAll("\\s+", " "))
                .containsExactly("apple 3", "Applet 1", "pineapple 1");
        fitsAPhone("output");

        assertThat(browser.download("part-r-00000", disk)).isEqualTo("Applet\t1\napple\t3\npear\t1\npineapple\t1\n");
    }
}
