package dev.baton.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code mvn install} leaves in a user's repository. */
@ExtendWith(Installation.Shared.class)
class PackagingTest {

    private final Installation baton;

    PackagingTest(Installation baton) {
        this.baton = baton;
    }

    @Test
    void onlyTheLibrariesAndTheBomAreInstalled() {
        assertThat(baton.repository().resolve("dev/baton").toFile().list())
                .containsExactlyInAnyOrder(
                        "baton-bom", "baton-core", "baton-redisson", "baton-spring-boot-starter", "baton-test");
    }

    @ParameterizedTest
    @EnumSource
    void eachLibraryHasItsSourcesAndTheJavadocOfItsApiAlone(Library library) throws IOException {
        List<String> api =
                library.api().stream().map(type -> type.replace('.', '/')).toList();

        assertThat(entries(baton.file(library.artifact, "-sources.jar")))
                .containsAll(api.stream().map(type -> type + ".java").toList());
        assertThat(entries(baton.file(library.artifact, "-javadoc.jar")))
                .noneMatch(page -> page.contains("internal"))
                .containsAll(api.stream().map(type -> type + ".html").toList());
    }

    @ParameterizedTest
    @EnumSource
    void eachPomStandsAloneAndSaysNothingOfTheBuild(Library library) {
        assertThat(baton.file(library.artifact, ".pom"))
                .content()
                .contains("Apache-2.0", "<description>")
                .doesNotContain("<parent>", "<dependencyManagement>", "<build>", "<profiles>", "<scope>test", "${");
    }

    @Test
    void theBomManagesNothingButBaton() throws IOException {
        String bom = Files.readString(baton.file("baton-bom", ".pom"));

        assertThat(bom).doesNotContain("<parent>");
        assertThat(Pattern.compile("<groupId>(.*)</groupId>")
                        .matcher(bom)
                        .results()
                        .map(it -> it.group(1)))
                .containsOnly("dev.baton");
    }

    @Test
    void theBomGivesAllLibrariesWhichLoadTogetherAsModules() throws IOException {
        String path = resolve(Library.values());

        for (Library library : Library.values()) {
            assertThat(ModuleFinder.of(baton.file(library.artifact, ".jar")).find(library.module))
                    .as(library.module)
                    .isPresent();
        }
        String modules = Stream.of(Library.values()).map(it -> it.module).collect(Collectors.joining(","));
        Program.java(Installation.jdk(17), "-p", path, "--add-modules=" + modules, "-version")
                .finish();
    }

    @Test
    void theStarterBringsNoWebStackJpaRedissonOrTestCodeAndUpgradesNoSpringBoot() throws IOException {
        List<String> jars = Stream.of(resolve(Library.STARTER).split(File.pathSeparator))
                .map(jar -> baton.repository().relativize(Path.of(jar)).toString())
                .toList();

        assertThat(jars).allMatch(Pattern.compile("""
                (?x) dev/baton/(baton-core|baton-spring-boot-starter)/
                | org/springframework/spring-(core|jcl|beans|context|aop|expression|tx)/
                | org/springframework/boot/spring-boot(-autoconfigure|-starter|-starter-logging)?/
                # What those bring
                | ch/qos/logback/ | org/slf4j/ | org/apache/logging/ | org/yaml/ | jakarta/annotation/
                | io/micrometer/micrometer-(observation|commons)/
                # Lettuce
                | io/lettuce/ | io/netty/netty-(?!codec-http) | io/projectreactor/reactor-core/ | org/reactivestreams/
                | redis/clients/authentication/
                # Single flight
                | tools/jackson/core/ | com/fasterxml/jackson/core/jackson-annotations/
                | com/github/ben-manes/caffeine/ | com/google/errorprone/error_prone_annotations/ | org/jspecify/
                """).asPredicate());
        // Gradle takes the highest version that anyone asks for.
        assertThat(version(jars, "spring-boot")).isEqualTo(System.getProperty("boot.oldest"));
        assertThat(version(jars, "spring-tx"))
                .isEqualTo(version(jars, "spring-core"))
                .startsWith("6.2.");
        assertThat(version(jars, "lettuce-core")).startsWith("6.6.");
        assertThat(version(jars, "netty-resolver-dns")).startsWith("4.1.");
    }

    /** Returns the class path of a project that imports the BOM, and names these libraries without a version. */
    private String resolve(Library... libraries) throws IOException {
        String dependencies = Stream.of(libraries)
                .map(it -> "<dependency><groupId>dev.baton</groupId><artifactId>" + it.artifact
                        + "</artifactId></dependency>")
                .collect(Collectors.joining());
        Project project = baton.project("bom", Map.of("version", Installation.VERSION, "dependencies", dependencies));
        project.maven(Installation.jdk(17), "dependency:build-classpath");
        return project.classPath();
    }

    private static String version(List<String> jars, String artifact) {
        return jars.stream()
                .map(jar -> Path.of(jar).getParent())
                .filter(folder -> folder.getParent().endsWith(artifact))
                .map(folder -> folder.getFileName().toString())
                .findFirst()
                .orElseThrow();
    }

    private static List<String> entries(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
