package dev.baton.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class OldestSpringBootTest extends SpringBootContract {

    OldestSpringBootTest() {
        super(System.getProperty("boot.oldest"));
    }

    /** Baton is compiled against newer Spring, Lettuce, Netty and Hibernate. This reaches what no request does. */
    @Test
    void everyMethodAndFieldThatBatonUsesExists() throws IOException {
        assertThat(new Linkage(on25.jar()).missingFor("dev/baton/"))
                .as("The application has all optional libraries but Redisson")
                .isNotEmpty()
                .allMatch(it -> it.matches("(org|dev/baton)/redisson/.*"));
    }
}
