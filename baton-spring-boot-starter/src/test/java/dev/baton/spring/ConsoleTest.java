package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Lease;
import dev.baton.test.Programs;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** The console in Chromium. */
class ConsoleTest extends Operated {

    private static ChromeDriver browser;

    @BeforeAll
    static void startBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.require("chromium").toFile())
                .addArguments("--headless", "--window-size=1280,900", "--disable-background-networking")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium refuses to start as root otherwise.
        }
        var driver = Programs.require("chromedriver").toFile();
        browser = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @Test
    void holdersQueuesContentionAndTheChartAppearWithoutAReload() throws Exception {
        open();
        soon(() -> assertThat(text("locks")).isEqualTo("No lock is held."));

        Lease lease = hold("seat:7");
        var waiter = baton.lock("seat:7").acquireAsync(Apps.WAIT);

        soon(() -> assertThat(text("locks")).contains("seat:7", "shop@", lease.token() + "", "1 waiting"));
        assertThat(text("contended")).startsWith("seat 1 ");
        assertThat(browser.findElements(By.cssSelector("#chart rect"))).isNotEmpty();
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
        lease.close();
        waiter.get().close();
    }

    @Test
    void aHostileNameStaysTextAndIsRevokedOnlyAfterConfirmation() {
        String name = "<img src=x onerror=\"document.title='hit'\"></script>&amp;\u202e\n";
        String shown = "<img src=x onerror=\"document.title='hit'\"></script>&amp;\\u{202e}\\u{a}";
        hold(name);
        open();

        click("#locks button");
        assertThat(text("confirm-name")).isEqualTo(shown);
        click("#cancel");
        assertThat(isRevoked(name)).isFalse();
        click("#locks button");
        click("#revoke");

        soon(() -> assertThat(text("locks")).contains(shown, "revoked"));
        assertThat(text("notice")).isEqualTo("Revoked " + shown + ".");
        assertThat(isRevoked(name)).isTrue();
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();
        assertThat(browser.getTitle()).isEqualTo("Baton console");
    }

    @Test
    void aHolderThatCameAfterTheDialogOpenedIsSpared() {
        Lease first = hold("job");
        open();
        click("#locks button");
        first.close();
        hold("job");

        click("#revoke");

        soon(() -> assertThat(text("notice")).contains("Nothing was revoked"));
        assertThat(isRevoked("job")).isFalse();
    }

    @Test
    void manyLocksArePagedAndFiltered() {
        hold(IntStream.range(0, 250).mapToObj(i -> "seat:" + i).toArray(String[]::new));
        open();
        soon(() -> assertThat(text("summary")).contains("page 1"));
        List<String> first = names();

        click("#next");
        soon(() -> assertThat(text("summary")).contains("page 2"));
        assertThat(names()).isNotEmpty().doesNotContainAnyElementsOf(first);

        browser.findElement(By.id("name")).sendKeys("T:249");
        soon(() -> assertThat(names()).containsExactly("seat:249"));
    }

    @Test
    void itRefusesToRunInAFrame() {
        browser.get(url("health/baton"));
        browser.executeScript(
                "document.body.append(Object.assign(document.createElement('iframe'), {src: arguments[0]}))",
                url("baton/console"));
        browser.switchTo().frame(0);

        soon(() -> assertThat(browser.findElement(By.tagName("body")).getText()).contains("not run inside a frame"));
        browser.switchTo().defaultContent();
    }

    private void open() {
        browser.get(url("baton/console"));
    }

    private static String text(String id) {
        return browser.findElement(By.id(id)).getText();
    }

    @SuppressWarnings("unchecked")
    private static List<String> names() {
        return (List<String>)
                browser.executeScript("return [...document.querySelectorAll('#locks .name')].map(n => n.textContent)");
    }

    private static void click(String selector) {
        soon(() -> browser.findElement(By.cssSelector(selector)).click());
    }

    /** An element may be absent as yet, or be redrawn between its look-up and its use. */
    private static void soon(ThrowingRunnable step) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Apps.WAIT)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step);
    }
}
