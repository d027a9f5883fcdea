package dev.baton.build;

import java.util.List;
import java.util.stream.Stream;

/** The published modules. Each type listed here is a promise to users: add one deliberately. */
enum Library {
    CORE("baton-core", "dev.baton", """
            Baton BatonBuilder NamedLock Lease
            LockException LockBusyException LockInterruptedException LockLostException LockUnavailableException
            SharedValues SharedValuesBuilder ValueType
            LockInspector LockQuery LockState
            spi.LockEngine spi.EngineContext spi.LockRequest spi.LockMode spi.Attempt spi.Hold
            spi.LockListener spi.LockScope spi.ScopeHooks spi.ScopedLock
            spi.CacheValues spi.FlightHooks spi.FlightHost"""),
    REDISSON("baton-redisson", "dev.baton.redisson", "RedissonEngines"),
    STARTER("baton-spring-boot-starter", "dev.baton.spring", """
            DistributedLock SingleFlight SingleFlightEvict BatonCustomizer TransactionGuard"""),
    TEST("baton-test", "dev.baton.test", """
            WithRedis RedisServer RedisSentinel RedisCluster SlotMigration DatabaseServer
            FaultProxy Faults Race Outcome ChildJvm Jdks Programs Ports""");

    final String artifact;
    /** The Java module, and its root package. */
    final String module;

    private final String types;

    Library(String artifact, String module, String types) {
        this.artifact = artifact;
        this.module = module;
        this.types = types;
    }

    List<String> api() {
        return Stream.of(types.split("\\s+")).map(type -> module + "." + type).toList();
    }
}
