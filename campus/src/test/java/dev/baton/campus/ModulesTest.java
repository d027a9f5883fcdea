package dev.baton.campus;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.modulith.core.ApplicationModules;

class ModulesTest {

    private static final JavaClasses CAMPUS = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackagesOf(CampusApplication.class);

    @Test
    void modulesDependOnlyOnWhatTheyShould() {
        ApplicationModules modules =
                ApplicationModules.of(CampusApplication.class).verify();

        Map<String, Set<String>> uses = new HashMap<>();
        modules.forEach(module -> uses.put(
                module.getIdentifier().toString(),
                module.getDirectDependencies(modules)
                        .uniqueModules()
                        .map(other -> other.getIdentifier().toString())
                        .collect(Collectors.toSet())));

        assertThat(uses)
                .isEqualTo(Map.of(
                        "common",
                        Set.of(),
                        "demo",
                        Set.of("common"),
                        "messaging",
                        Set.of("common"),
                        "ranking",
                        Set.of("common"),
                        "mentoring",
                        Set.of("common", "messaging")));
    }

    @Test
    void featuresUseBatonThroughItsAnnotationsAlone() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideOutsideOfPackage("..common")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.baton", "dev.baton.spi", "..internal..", "io.lettuce..")
                .check(CAMPUS);
    }

    @Test
    void nothingUsesBatonsInternalsOrItsSpi() {
        ArchRuleDefinition.noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.baton.spi", "dev.baton..internal..", "dev.baton.test")
                .check(CAMPUS);
    }
}
