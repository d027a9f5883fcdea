package dev.baton.build;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which way modules and packages may depend, and what is public. Campus holds its own rules in ModulesTest. */
class ArchitectureTest {

    private static final JavaClasses BATON = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.baton");

    private static final String[] API = {"dev.baton", "dev.baton.spi"};

    @Test
    void coreKnowsNoSpringAndNoOtherModule() {
        classes()
                .that()
                .resideInAnyPackage("dev.baton", "dev.baton.spi", "dev.baton.internal..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.baton",
                        "dev.baton.spi",
                        "dev.baton.internal..",
                        "java..",
                        "javax..",
                        "org.jspecify..",
                        "io.lettuce..",
                        "io.netty..",
                        "tools.jackson..",
                        "com.fasterxml.jackson.annotation..",
                        "com.github.benmanes.caffeine..")
                .check(BATON);
    }

    @ParameterizedTest(name = "{0} may use: {1}")
    @CsvSource(textBlock = """
            dev.baton.internal,         ''
            dev.baton.internal.redis,   ''
            dev.baton.internal.lease,   ''
            dev.baton.internal.engine,  redis
            dev.baton.internal.flight,  redis lease
            dev.baton.internal.inspect, redis engine
            """)
    void eachLayerOfCoreUsesOnlyThoseBelowIt(String layer, String below) {
        List<String> allowed = new ArrayList<>(List.of(layer, "dev.baton.internal"));
        Stream.of(below.split(" ")).filter(it -> !it.isEmpty()).forEach(it -> allowed.add("dev.baton.internal." + it));

        noClasses()
                .that()
                .resideInAPackage(layer)
                .should()
                .dependOnClassesThat(resideInAPackage("dev.baton.internal..")
                        .and(describe("are not in " + allowed, type -> !allowed.contains(type.getPackageName()))))
                .check(BATON);
    }

    @Test
    void leasesKnowNothingOfRedisSoThatAnyEngineFits() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.baton.internal.lease", "dev.baton.spi")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.lettuce..")
                .check(BATON);
    }

    /** The builder makes the implementation, and the other two look up the current thread's scope. */
    @Test
    void theApiCallsIntoTheImplementationInThreePlaces() {
        assertThat(BATON.that(resideInAnyPackage(API)).stream()
                        .filter(type -> type.getDirectDependenciesFromSelf().stream()
                                .anyMatch(use -> isInternal(use.getTargetClass())))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder("BatonBuilder", "Lease", "LockScope");
    }

    @Test
    void noImplementationPackagesFormACycle() {
        slices().matching("dev.baton.(**)")
                .that(describe("are not the API", slice -> !slice.getNamePart(1).equals("spi")))
                .should()
                .beFreeOfCycles()
                .check(BATON);
    }

    @ParameterizedTest(name = "{0} does not use {1}")
    @CsvSource(textBlock = """
            dev.baton.spring..,   dev.baton.internal.. dev.baton.test..
            dev.baton.redisson.., dev.baton.internal.. dev.baton.test.. dev.baton.spring.. org.springframework..
            dev.baton.test..,     dev.baton dev.baton.spi dev.baton.internal.. dev.baton.spring.. dev.baton.redisson..
            """)
    void modulesUseOnlyTheApiOfThoseBelow(String module, String forbidden) {
        noClasses()
                .that()
                .resideInAPackage(module)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(forbidden.split(" "))
                .check(BATON);
    }

    @Test
    void thePublicTypesAreThoseListed() {
        assertThat(publicTypes().filter(JavaClass::isTopLevelClass).map(JavaClass::getName))
                .containsExactlyInAnyOrderElementsOf(Stream.of(Library.values())
                        .flatMap(it -> it.api().stream())
                        .toList());
    }

    @Test
    void signaturesNameNoInternalTypeAndFewOfOtherLibraries() {
        assertThat(publicTypes()
                        .flatMap(type -> signatureTypes(type)
                                .filter(used -> isInternal(used)
                                        || !used.getPackageName().matches("javax?\\..*|dev\\.baton.*"))
                                .map(used -> type.getSimpleName() + " " + used.getName()))
                        .distinct())
                .containsExactlyInAnyOrder(
                        "BatonBuilder io.lettuce.core.RedisURI",
                        "BatonBuilder io.lettuce.core.SslOptions",
                        "TransactionGuard org.springframework.transaction.ConfigurableTransactionManager",
                        "RedissonEngines org.redisson.api.RedissonClient");
    }

    private static Stream<JavaClass> publicTypes() {
        return BATON.stream().filter(type -> !isInternal(type) && isVisible(type));
    }

    private static Stream<JavaClass> signatureTypes(JavaClass type) {
        Stream<JavaClass> parents = Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                .flatMap(parent -> parent.getAllInvolvedRawTypes().stream());
        Stream<JavaClass> members = type.getMembers().stream()
                .filter(ArchitectureTest::isVisible)
                .flatMap(member -> member.getAllInvolvedRawTypes().stream());
        return Stream.concat(parents, members).filter(used -> !used.isPrimitive());
    }

    private static boolean isVisible(HasModifiers element) {
        Set<JavaModifier> modifiers = element.getModifiers();
        return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().contains(".internal");
    }
}
