package dev.baton.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** A Markdown file of the repository, by its path from the root. */
record Page(String name, Node document) {

    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Parser PARSER = Parser.builder()
            .extensions(List.of(TablesExtension.create()))
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();

    /** Returns the pages at the root and under {@code docs}. */
    static List<Page> all() {
        return Stream.concat(filesIn(ROOT, 1).stream(), filesIn(ROOT.resolve("docs"), Integer.MAX_VALUE).stream())
                .map(file -> ROOT.relativize(file).toString())
                .filter(name -> name.endsWith(".md"))
                .map(Page::read)
                .toList();
    }

    static Page read(String name) {
        return of(name, contentOf(ROOT.resolve(name)));
    }

    static Page of(String name, String markdown) {
        return new Page(name, PARSER.parse(markdown));
    }

    Path file() {
        return ROOT.resolve(name);
    }

    <N extends Node> Stream<N> nodes(Class<N> type) {
        return within(document, type);
    }

    Stream<FencedCodeBlock> blocks(String language) {
        return nodes(FencedCodeBlock.class).filter(block -> language.equals(block.getInfo()));
    }

    /** Returns where the links and images point, as written. */
    Stream<String> links() {
        return Stream.concat(
                nodes(Link.class).map(Link::getDestination), nodes(Image.class).map(Image::getDestination));
    }

    /** Returns a node and all below it that have this type, in the page's order. */
    static <N extends Node> Stream<N> within(Node node, Class<N> type) {
        Stream<N> below = Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNext)
                .flatMap(child -> within(child, type));
        return type.isInstance(node) ? Stream.concat(Stream.of(type.cast(node)), below) : below;
    }

    /** Returns what a reader sees of a heading, paragraph or cell. */
    static String textOf(Node node) {
        return within(node, Node.class).map(Page::literalOf).collect(Collectors.joining());
    }

    static int lineOf(Node node) {
        return node.getSourceSpans().get(0).getLineIndex() + 1;
    }

    static List<Path> filesIn(Path folder, int depth) {
        try (Stream<Path> files = Files.walk(folder, depth)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String contentOf(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String literalOf(Node node) {
        if (node instanceof Text text) {
            return text.getLiteral();
        } else if (node instanceof Code code) {
            return code.getLiteral();
        }
        return node instanceof SoftLineBreak ? " " : "";
    }
}
