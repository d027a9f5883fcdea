package dev.baton.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.junit.jupiter.api.Test;

/** The Korean README words things its own way, but has the English one's facts. */
class KoreanReadmeTest {

    private static final Pattern FIGURE = Pattern.compile("\\d+(?:[.,]\\d+)*");

    private final Page english = Page.read("README.md");
    private final Page korean = Page.read("README.ko.md");

    @Test
    void hasTheSameCodeApartFromShellComments() {
        assertThat(code(korean)).isNotEmpty().containsExactlyElementsOf(code(english));
    }

    @Test
    void hasTheSameFiguresAndNamesInTheSamePlaces() {
        assertThat(facts(korean)).isNotEmpty().containsExactlyElementsOf(facts(english));
    }

    @Test
    void hasTheSameLinksAndEachLinksToTheOther() {
        assertThat(english.links()).contains(korean.name());
        assertThat(korean.links())
                .containsExactlyElementsOf(english.links()
                        .map(link -> link.equals(korean.name()) ? english.name() : link)
                        .toList());
    }

    private static List<String> code(Page page) {
        return page.nodes(FencedCodeBlock.class)
                .map(block ->
                        block.getInfo().equals("sh") ? block.getLiteral().replaceAll(" *#.*", "") : block.getLiteral())
                .toList();
    }

    /** Returns the figures and inline code of each passage that has some, sorted, since word order differs. */
    private static List<List<String>> facts(Page page) {
        return page.nodes(Node.class)
                .filter(node -> node instanceof Heading || node instanceof Paragraph || node instanceof TableCell)
                .map(passage -> Stream.concat(
                                FIGURE.matcher(Page.textOf(passage)).results().map(MatchResult::group),
                                Page.within(passage, Code.class).map(Code::getLiteral))
                        .sorted()
                        .toList())
                .filter(facts -> !facts.isEmpty())
                .toList();
    }
}
