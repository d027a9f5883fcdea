package dev.baton.campus.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.test.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** Headless Chromium, driven by keyboard. */
public final class Browser implements AutoCloseable {

    private final ChromeDriver driver;

    public Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.require("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium refuses to start as root otherwise.
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Programs.require("chromedriver").toFile())
                        .build(),
                options);
    }

    public void open(String url) {
        driver.get(url);
    }

    public void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Tabs to the first link or button with this text, presses Enter, and waits for the next page. */
    public void press(String text) {
        for (int tabs = 0; !isFocused(text); tabs++) {
            assertThat(tabs)
                    .as("tabs to reach '%s' in: %s", text, tabs < 60 ? "" : text("body"))
                    .isLessThan(60);
            new Actions(driver).sendKeys(Keys.TAB).perform();
        }
        script("window.left = true");
        new Actions(driver).sendKeys(Keys.ENTER).perform();
        await().atMost(Duration.ofSeconds(30))
                .ignoreException(WebDriverException.class)
                .until(() -> script("return !window.left && document.readyState == 'complete'")
                        .equals(true));
    }

    public void type(String field, String text) {
        driver.findElement(By.cssSelector("label [name=" + field + "]")).sendKeys(text);
    }

    public String text(String selector) {
        return driver.findElement(By.cssSelector(selector)).getText();
    }

    public List<String> texts(String selector) {
        return driver.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    public Object script(String script) {
        return driver.executeScript(script);
    }

    public void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target/screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    private boolean isFocused(String text) {
        return text.equals(
                script("let it = document.activeElement; return it.matches('a, button') ? it.innerText : ''"));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
