package dev.baton.campus;

import org.junit.jupiter.api.Nested;

class OneProcessOnH2Test extends CampusTest {

    @Nested
    class Security extends SecurityScenarios {
        @Override
        Target target() {
            return thisProcess();
        }
    }

    @Nested
    class Input extends InputScenarios {
        @Override
        Target target() {
            return thisProcess();
        }
    }

    @Nested
    class Text extends TextScenarios {
        @Override
        Target target() {
            return thisProcess();
        }
    }

    private Scenarios.Target thisProcess() {
        return new Scenarios.Target(api, api, clock);
    }
}
