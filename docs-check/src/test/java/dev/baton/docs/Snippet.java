package dev.baton.docs;

import java.net.URI;
import javax.tools.SimpleJavaFileObject;
import org.commonmark.node.FencedCodeBlock;

/**
 * A fenced Java block as a source file, with the line numbers of its page. How the block starts says what it is:
 *
 * <ul>
 *   <li>with {@code import}, a whole file, which gets no help;
 *   <li>with an annotation, members of a class;
 *   <li>with anything else, statements.
 * </ul>
 *
 * The last two see {@link #IMPORTS} and the members of {@link Samples}.
 */
final class Snippet extends SimpleJavaFileObject {

    private static final String IMPORTS = """
            import dev.baton.*;
            import dev.baton.redisson.*;
            import dev.baton.spring.*;
            import dev.baton.test.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;
            import org.junit.jupiter.api.*;
            import org.redisson.api.RLock;
            import org.springframework.beans.factory.annotation.*;
            import org.springframework.boot.test.context.*;
            import org.springframework.context.annotation.*;
            import org.springframework.jdbc.support.*;
            import org.springframework.scheduling.annotation.*;
            import org.springframework.test.context.bean.override.mockito.*;
            import org.springframework.transaction.annotation.*;
            import static org.assertj.core.api.Assertions.*;
            import static org.awaitility.Awaitility.*;
            import static org.mockito.Mockito.*;
            """.replace('\n', ' ');

    private final String page;
    private final String source;

    Snippet(Page page, FencedCodeBlock block) {
        this(page, block, page.name().replaceAll("\\W", "_") + Page.lineOf(block));
    }

    private Snippet(Page page, FencedCodeBlock block, String ownPackage) {
        super(URI.create("snippet:/" + ownPackage + "/Snippet.java"), Kind.SOURCE);
        this.page = page.name();
        this.source = "package " + ownPackage + ";"
                + frameOf(block.getLiteral()).formatted("\n".repeat(Page.lineOf(block)) + block.getLiteral());
    }

    private static String frameOf(String code) {
        if (code.startsWith("import ")) {
            return "%s";
        }
        String members = code.startsWith("@") ? "%s" : "void statements() throws Exception { %s }";
        return IMPORTS + "class Snippet extends " + Samples.class.getName() + " { " + members + " }";
    }

    @Override
    public String getName() {
        return page;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return source;
    }

    /** Lets a whole file name its public class as it likes. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return !simpleName.endsWith("-info");
    }
}
