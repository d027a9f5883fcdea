package dev.baton.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.BatonBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Node;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds the pages to the starter's configuration metadata, which the compiler derives from its properties. */
class SettingsTest {

    /** A dotted name, but not a call such as {@code baton.lock(name)} or the end of a longer name. */
    private static final Pattern NAME = Pattern.compile("(?<![\\w.])(baton(?:\\.[a-z][\\w-]*+)++)(?!\\()");

    private static final Pattern STRING_LITERAL = Pattern.compile("\"(baton\\.[a-z.]+)\"");
    private static final String NO_FIXED_DEFAULT = "";

    private final Page page = Page.read("docs/settings.md");
    private final Map<String, String> defaults = realDefaults();

    @Test
    void theSettingsPageHasEverySettingWithItsDefault() {
        Map<String, String> documented = new TreeMap<>();
        page.nodes(TableRow.class).forEach(row -> {
            List<TableCell> cells = Page.within(row, TableCell.class).toList();
            String name = Page.textOf(cells.get(0));
            if (name.startsWith("baton.")) {
                documented.put(name, fixedDefault(cells.get(1)));
            }
        });

        assertThat(documented).isNotEmpty().containsExactlyInAnyOrderEntriesOf(defaults);
    }

    @Test
    void theSettingsPageNamesEveryOptionOfTheBuilder() {
        List<String> words = page.nodes(Code.class)
                .flatMap(code -> Pattern.compile("\\W+").splitAsStream(code.getLiteral()))
                .toList();

        assertThat(Stream.of(BatonBuilder.class.getMethods())
                        .filter(method -> method.getReturnType() == BatonBuilder.class)
                        .map(Method::getName))
                .isNotEmpty()
                .filteredOn(option -> !words.contains(option))
                .isEmpty();
    }

    @Test
    void everyNameInThePagesIsASettingOrAMeter() {
        // The changelog names what is gone.
        assertThat(unknownNames(Page.all().stream().filter(each -> !each.name().equals("CHANGELOG.md"))))
                .isEmpty();
    }

    @Test
    void aMisspeltNameIsReported() {
        Page broken = Page.of("docs/broken.md", """
                `baton.lease`, `baton.fence.*`, `baton.lock.wait`, `baton.fairLock(name)` and `baton.lease-time`

                ```properties
                baton.fence.enable=true
                ```

                ```yaml
                baton:
                  engines: bridge
                ```
                """);

        assertThat(unknownNames(Stream.of(broken)))
                .containsExactly(
                        "docs/broken.md: baton.lease-time",
                        "docs/broken.md: baton.fence.enable",
                        "docs/broken.md: baton.engines");
    }

    /** A default that stands alone as code is a value; one in words depends on something else. */
    private static String fixedDefault(Node cell) {
        return cell.getFirstChild() instanceof Code value && value.getNext() == null
                ? value.getLiteral()
                : NO_FIXED_DEFAULT;
    }

    private List<String> unknownNames(Stream<Page> pages) {
        Set<String> literals = namesInSource();
        return pages.flatMap(each -> namesIn(each)
                        .filter(name -> !isSettingOrGroup(name))
                        .filter(name -> !literals.contains(name))
                        .filter(name -> !literals.contains(name.substring(0, name.lastIndexOf('.') + 1)))
                        .map(name -> each.name() + ": " + name))
                .toList();
    }

    private boolean isSettingOrGroup(String name) {
        return defaults.keySet().stream().anyMatch(setting -> (setting + ".").startsWith(name + "."));
    }

    private static Stream<String> namesIn(Page page) {
        return Stream.of(
                        page.nodes(Code.class).map(Code::getLiteral),
                        page.blocks("properties").map(FencedCodeBlock::getLiteral),
                        page.blocks("java").map(FencedCodeBlock::getLiteral),
                        page.blocks("yaml").map(SettingsTest::flattened))
                .flatMap(texts -> texts)
                .flatMap(text -> NAME.matcher(text).results())
                .map(name -> name.group(1));
    }

    private static String flattened(FencedCodeBlock block) {
        YamlPropertiesFactoryBean yaml = new YamlPropertiesFactoryBean();
        yaml.setResources(new ByteArrayResource(block.getLiteral().getBytes(UTF_8)));
        return String.valueOf(yaml.getObject());
    }

    /** Returns the names of meters and system properties, or their common start with its dot. */
    private static Set<String> namesInSource() {
        return Stream.of("baton-spring-boot-starter", "baton-test")
                .flatMap(module ->
                        Page.filesIn(Page.ROOT.resolve(module).resolve("src/main/java"), Integer.MAX_VALUE).stream())
                .flatMap(file -> STRING_LITERAL.matcher(Page.contentOf(file)).results())
                .map(literal -> literal.group(1))
                .collect(Collectors.toSet());
    }

    private static Map<String, String> realDefaults() {
        Map<String, String> defaults = new TreeMap<>();
        try {
            for (Resource metadata : new PathMatchingResourcePatternResolver()
                    .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
                for (JsonNode property : JsonMapper.shared()
                        .readTree(metadata.getContentAsByteArray())
                        .path("properties")) {
                    defaults.put(
                            property.path("name").asString(),
                            property.path("defaultValue").asString(NO_FIXED_DEFAULT));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        defaults.keySet().removeIf(name -> !name.startsWith("baton."));
        return defaults;
    }
}
