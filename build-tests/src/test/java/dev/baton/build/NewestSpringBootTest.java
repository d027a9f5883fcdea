package dev.baton.build;

class NewestSpringBootTest extends SpringBootContract {

    NewestSpringBootTest() {
        super(System.getProperty("boot.newest"));
    }
}
