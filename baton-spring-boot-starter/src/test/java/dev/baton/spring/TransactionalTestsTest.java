package dev.baton.spring;

import static dev.baton.spring.Apps.REDIS;
import static dev.baton.spring.Apps.isLocked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spring.shop.Ticket;
import dev.baton.spring.shop.Tickets;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.transaction.AfterTransaction;
import org.springframework.transaction.annotation.Transactional;

/** A user's own transactional test, on an application that only has the dependency. */
@SpringBootTest(
        classes = TransactionalTestsTest.Application.class,
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = "baton.transactions.join=true")
@Transactional
@DirtiesContext
class TransactionalTestsTest {

    @EnableAutoConfiguration
    static class Application {}

    @Autowired
    Tickets tickets;

    @DynamicPropertySource
    static void redis(DynamicPropertyRegistry properties) {
        properties.add("spring.data.redis.url", REDIS::uri);
    }

    @Test
    void oneSettingLetsLocksJoinTheTestsTransaction() {
        tickets.save(new Ticket(1));
        assertThat(tickets.findLockedById(1)).isPresent();
        assertThat(isLocked("ticket:1")).isTrue();
    }

    @AfterTransaction
    void theLockEndsWithTheTransaction() {
        assertThat(isLocked("ticket:1")).isFalse();
    }
}
