package dev.baton.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Heading;
import org.junit.jupiter.api.Test;

class LinksTest {

    @Test
    void everyRelativeLinkLeadsToAFileAndItsHeading() {
        assertThat(Page.all().stream().flatMap(LinksTest::brokenLinks)).isEmpty();
    }

    @Test
    void aMissingFileOrHeadingIsReported() {
        Page page = Page.of("docs/broken.md", """
                # The `name` tag
                [a](#the-name-tag) [b](#gone) [c](../README.md#limits) [d](../README.md#gone) ![e](gone.png)
                """);

        assertThat(brokenLinks(page))
                .containsExactly(
                        "docs/broken.md: #gone", "docs/broken.md: ../README.md#gone", "docs/broken.md: gone.png");
    }

    @Test
    void everyFileOfTheManualIsLinkedFromAnother() {
        List<Path> linked = Page.all().stream()
                .flatMap(page ->
                        relativeLinks(page).map(link -> target(page, link)).filter(file -> !file.equals(page.file())))
                .toList();

        assertThat(Page.filesIn(Page.ROOT.resolve("docs"), Integer.MAX_VALUE))
                .filteredOn(file -> !linked.contains(file))
                .isEmpty();
    }

    private static Stream<String> brokenLinks(Page page) {
        return relativeLinks(page).filter(link -> !resolves(page, link)).map(link -> page.name() + ": " + link);
    }

    private static Stream<URI> relativeLinks(Page page) {
        return page.links().map(URI::create).filter(link -> !link.isAbsolute());
    }

    private static Path target(Page page, URI link) {
        return link.getPath().isEmpty()
                ? page.file()
                : page.file().resolveSibling(link.getPath()).normalize();
    }

    private static boolean resolves(Page page, URI link) {
        Path file = target(page, link);
        if (file.equals(page.file())) {
            return hasAnchor(page, link.getFragment());
        }
        return Files.exists(file)
                && (link.getFragment() == null || hasAnchor(Page.read(file.toString()), link.getFragment()));
    }

    private static boolean hasAnchor(Page page, String anchor) {
        IdGenerator anchors = IdGenerator.builder().build();
        return page.nodes(Heading.class)
                .map(Page::textOf)
                .map(anchors::generateId)
                .anyMatch(each -> each.equals(anchor));
    }
}
