package dev.baton.internal.inspect;

import static java.lang.System.Logger.Level.WARNING;

import dev.baton.LockInspector;
import dev.baton.LockQuery;
import dev.baton.LockState;
import dev.baton.internal.LockNames;
import dev.baton.internal.engine.NativeEngine;
import dev.baton.internal.redis.RedisLink;
import dev.baton.internal.redis.Script;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The entry to this package. */
public final class DefaultInspector implements LockInspector {

    private static final System.Logger LOG = System.getLogger("dev.baton.Lease");
    private static final Script REVOKE = new Script("clock.lua", "lock-store.lua", "inspect-revoke.lua");

    private final Replies replies;
    private final LockReader reader;

    public DefaultInspector(RedisLink link, NativeEngine engine, Duration commandTimeout) {
        this.replies = new Replies(link, commandTimeout);
        this.reader = new LockReader(replies, engine);
    }

    @Override
    public Page list(LockQuery query) {
        return new LockSearch(reader, query).run();
    }

    @Override
    public Optional<LockState> find(String name) {
        return reader.read(List.of(LockNames.checked(name))).stream().findFirst();
    }

    @Override
    public boolean revoke(String name, long token, String operator) {
        String hold = "lock '" + LockNames.checked(name) + "' with token " + token;
        List<Object> holder;
        try {
            holder = replies.to(reader.request(REVOKE, name, token));
        } catch (RuntimeException e) {
            log(operator + " asked to revoke " + hold + ", and the outcome is unknown: " + e.getMessage());
            throw e;
        }
        if (!holder.isEmpty()) {
            log(operator + " revoked " + hold + ", held by " + Replies.text(holder.get(0)));
        }
        return !holder.isEmpty();
    }

    @Override
    public Health health() {
        return new HealthProbe(replies).run();
    }

    /** A name must not forge a line of the record. */
    private static void log(String message) {
        LOG.log(WARNING, () -> message.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?"));
    }
}
