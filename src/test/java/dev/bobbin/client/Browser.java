package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, worked by its keyboard. Screenshots go to {@code target/screenshots}. */
final class Browser implements AutoCloseable {
    private static final int MAX_TABS = 40;

    private final ChromeDriver driver;

    Browser(Shell shell) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(shell.require("command -v chromium"))
                .addArguments("--headless", "--disable-gpu", "--window-size=1280,1000", "--disable-dev-shm-usage")
                .addArguments(
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-quic")
                .addArguments("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "ALL"));
        // With both programs named, Selenium does not look for any to download.
        File program = new File(shell.require("command -v chromedriver"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(program).build(), options);
    }

    void open(String url) {
        driver.get(url);
    }

    /** Waits until the first element that matches shows all these texts, and returns what it shows. */
    String sees(String selector, String... texts) {
        until(() -> assertThat(text(selector))
                .isNotEmpty()
                .satisfies(shown -> assertThat(texts).allMatch(shown::contains, "in " + shown)));
        return text(selector);
    }

    void until(org.awaitility.core.ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(40))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .untilAsserted(assertion);
    }

    String text(String selector) {
        return (String) evaluate(
                "const found = document.querySelector(arguments[0]); return found?.checkVisibility() ? found.innerText : ''",
                selector);
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    Object evaluate(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    void type(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Presses Tab until the control that a screen reader calls by this name has the focus. */
    Browser tabTo(String name) {
        for (int tabs = 0; !focused().equals(name); tabs++) {
            assertThat(tabs).as("Tab never reached " + name).isLessThan(MAX_TABS);
            type(org.openqa.selenium.Keys.TAB);
        }
        return this;
    }

    String focused() {
        return driver.switchTo().activeElement().getAccessibleName().strip();
    }

    void forgetCookies() {
        driver.manage().deleteAllCookies();
    }

    /** Script errors, failed loads and breaches of the content security policy since the last call. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
                .map(LogEntry::getMessage)
                .toList();
    }

    void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
