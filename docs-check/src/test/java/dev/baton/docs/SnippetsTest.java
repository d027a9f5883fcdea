package dev.baton.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.Test;

class SnippetsTest {

    private static final Pattern DEPENDENCY = Pattern.compile(
            "<groupId>dev\\.baton</groupId>\\s*<artifactId>(.*)</artifactId>\\s*(?:<version>(.*)</version>)?");

    @Test
    void everyJavaBlockCompiles() throws IOException {
        assertThat(problemsIn(Page.all())).isEmpty();
    }

    @Test
    void aBlockThatDoesNotCompileIsReportedWithItsPageAndLine() throws IOException {
        Page page = Page.of("docs/broken.md", """
                ```java
                baton.lock("a").acquire(5);
                ```

                ```java
                @DistributedLock(name = "a", leaseTime = "5s")
                void pay() {}
                ```

                ```java
                import dev.baton.Baton;
                public class Main { Lease notImported; }
                ```
                """);

        assertThat(problemsIn(List.of(page)))
                .map(problem -> problem.substring(0, problem.indexOf(": ")))
                .containsExactlyInAnyOrder("docs/broken.md:2", "docs/broken.md:6", "docs/broken.md:12");
    }

    @Test
    void noBlockEscapesTheChecksForWantOfALanguage() {
        for (Page page : Page.all()) {
            assertThat(page.nodes(FencedCodeBlock.class).map(FencedCodeBlock::getInfo))
                    .as(page.name())
                    .isSubsetOf("java", "xml", "properties", "yaml", "sh", "sql", "json", "lua", "mermaid", "text");
        }
    }

    @Test
    void everyDependencyIsAModuleAtThisVersion() {
        assertThat(Page.all().stream()
                        .flatMap(page -> page.blocks("xml"))
                        .flatMap(block -> DEPENDENCY.matcher(block.getLiteral()).results()))
                .isNotEmpty()
                .allSatisfy(dependency -> {
                    assertThat(Page.ROOT.resolve(dependency.group(1)).resolve("pom.xml"))
                            .exists();
                    assertThat(dependency.group(2)).isIn(System.getProperty("project.version"), null);
                });
    }

    /** Returns the compiler's errors and its warnings of deprecated or unchecked calls. */
    private static List<String> problemsIn(List<Page> pages) throws IOException {
        List<Snippet> snippets = pages.stream()
                .flatMap(page -> page.blocks("java").map(block -> new Snippet(page, block)))
                .toList();
        assertThat(snippets).isNotEmpty();
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        List<String> options =
                List.of("--release", "17", "-proc:none", "-Xlint:deprecation,unchecked", "-XDshould-stop.ifError=FLOW");
        ((JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, problems, options, null, snippets))
                .analyze();
        return problems.getDiagnostics().stream()
                .map(problem -> (problem.getSource() == null
                                ? "javac"
                                : problem.getSource().getName()) + ":" + problem.getLineNumber() + ": "
                        + problem.getMessage(Locale.ROOT))
                .toList();
    }
}
