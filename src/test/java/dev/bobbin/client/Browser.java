package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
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
    /** Not UTC, so that a time which was not converted shows. */
    static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");

    private static final int MAX_TABS = 60;

    private static Browser shared;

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
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", ZONE.getId()));
    }

    /** It lasts as long as the JVM. */
    static synchronized Browser shared(Shell shell) {
        if (shared == null) {
            shared = new Browser(shell);
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** As a new tab would: with no token, draft or cookie. */
    void open(String url) {
        evaluate("if (location.protocol === 'http:') sessionStorage.clear()");
        driver.get("about:blank");
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
        driver.get(url);
    }

    /** Within the page that is open. */
    void go(String fragment) {
        evaluate("location.hash = arguments[0]", fragment);
    }

    void reload() {
        driver.navigate().refresh();
    }

    void back() {
        driver.navigate().back();
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Whether the first element that matches is wholly within the window. */
    boolean isOnScreen(String selector) {
        return (Boolean) evaluate("""
                const box = document.querySelector(arguments[0]).getBoundingClientRect();
                return box.width > 0 && box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth""", selector);
    }

    /** What the control of this name holds, once it is there. */
    String valueOf(String name) {
        return one("[name='" + name + "']").getDomProperty("value");
    }

    /** Types over what the control of this name holds. */
    Browser fill(String name, String text) {
        one("[name='" + name + "']").sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text);
        return this;
    }

    /** Presses Enter on the button, link or summary with this text, once it is there. An open dialog's come first. */
    void press(String text) {
        until(() -> assertThat(evaluate("""
                        const all = (document.querySelector('dialog[open]') ?? document).querySelectorAll('button, a, summary');
                        const found = [...all].find(one => one.textContent === arguments[0] && one.checkVisibility());
                        found?.focus();
                        return found === document.activeElement""", text)).as("'%s' is offered", text).isEqualTo(true));
        type(Keys.ENTER);
    }

    /** Presses a file's name, and returns what the browser saves in that folder. */
    String download(String name, Path folder) throws IOException {
        driver.executeCdpCommand(
                "Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", folder.toString()));
        press(name);
        until(() -> assertThat(folder.resolve(name)).isNotEmptyFile());
        return Files.readString(folder.resolve(name));
    }

    WebElement one(String selector) {
        until(() -> assertThat(all(selector)).as(selector).isNotEmpty());
        return all(selector).get(0);
    }

    /** What each element that matches shows. */
    List<String> texts(String selector) {
        return ((List<?>) evaluate(
                        "return [...document.querySelectorAll(arguments[0])].map(one => one.innerText)", selector))
                .stream().map(String::valueOf).toList();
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
                .pollInterval(Duration.ofMillis(40))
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
            type(Keys.TAB);
        }
        return this;
    }

    String focused() {
        return driver.switchTo().activeElement().getAccessibleName().strip();
    }

    List<String> cookies() {
        return driver.manage().getCookies().stream().map(Cookie::getName).toList();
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
