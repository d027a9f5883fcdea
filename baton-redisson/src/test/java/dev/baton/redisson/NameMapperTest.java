package dev.baton.redisson;

import static dev.baton.redisson.Clients.LONG_WATCHDOG;
import static dev.baton.redisson.Clients.OLD_CODE;
import static dev.baton.redisson.Clients.REDIS;
import static dev.baton.redisson.Clients.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Lease;
import dev.baton.NamedLock;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.NameMapper;

/** Apart from {@link HandWrittenCodeTest}, which also runs on Redisson 3, where the mapper is another type. */
class NameMapperTest {

    final String name = Clients.newName();

    @Test
    void theClientsOwnNameMapperApplies() {
        RedissonClient client =
                Redisson.create(Clients.config(REDIS.uri(), LONG_WATCHDOG).setNameMapper(new NameMapper() {
                    @Override
                    public String map(String plain) {
                        return "app:" + plain;
                    }

                    @Override
                    public String unmap(String mapped) {
                        return mapped.substring("app:".length());
                    }
                }));
        try (Baton baton = Clients.onRedisson(client)) {
            for (NamedLock lock : new NamedLock[] {baton.lock(name), baton.fairLock(name), baton.readLock(name)}) {
                try (Lease lease = lock.acquire(WAIT)) {
                    lease.verify();
                    assertThat(OLD_CODE.getLock("app:" + name).tryLock()).isFalse();
                }
            }
        } finally {
            client.shutdown();
        }
    }
}
