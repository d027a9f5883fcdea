package dev.baton.docs;

import dev.baton.Baton;
import dev.baton.spring.TransactionGuard;
import dev.baton.test.RedisServer;
import java.time.YearMonth;
import javax.sql.DataSource;
import org.redisson.api.RedissonClient;

/** What a {@link Snippet} may take for granted: the reader's own beans and domain. It is compiled, never run. */
public class Samples {

    protected Baton baton;
    protected TransactionGuard transactionGuard;
    protected RedissonClient redisson;
    protected RedisServer redis;
    protected DataSource tenantDataSource;

    protected Orders orders;
    protected Accounts accounts;
    protected Sales sales;
    protected Storage storage;
    protected Export export;

    public interface Orders {
        Receipt pay(long id);

        boolean isPaid(long id);

        void settle();
    }

    public interface Gateway {
        void charge(long orderId);
    }

    public interface Accounts {
        Receipt transfer(long from, long to);
    }

    public interface Sales {
        Report summarize(YearMonth month);

        void add(Sale sale);
    }

    public interface Storage {
        void write(byte[] data, long token);
    }

    public interface Export {
        byte[] render();

        void abort();
    }

    public interface Holder {}

    public record Receipt() {}

    public record Report() {}

    public record Sale(YearMonth month) {}
}
