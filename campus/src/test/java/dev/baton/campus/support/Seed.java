package dev.baton.campus.support;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Large tables on MariaDB, made in SQL. */
public final class Seed {

    private static final List<String> TABLES =
            List.of("ledger_entry", "mentoring", "payment", "inbox_entry", "project");

    // Ten juniors and ten seniors share all rows, so that each user's lists grow with the table too.
    private static final List<String> INSERTS = List.of("""
            insert into payment (id, reference, junior, amount, state)
            select seq, seq, concat('junior-', 1 + seq % 10), 9900, if(seq % 7 < 2, 'HELD', 'CREDITED') from ROWS""", """
            insert into mentoring (id, status, payment_id, junior, senior, topic, question, first_time, second_time,
                third_time, created_at, starts_at, finish_message_due)
            select seq, case seq % 7 when 0 then 'WAITING' when 1 then 'EXPECTED' else 'DONE' end, seq,
                concat('junior-', 1 + seq % 10), concat('senior-', 1 + seq % 10), 'Topic', 'Question', t, t, t, t,
                if(seq % 7 = 0, null, t), if(seq % 7 = 1, t, null)
            from ROWS, (select utc_timestamp() + interval 2 day as t) later""", """
            insert into ledger_entry (payment_id, kind, party, amount, payable_on, created_at)
            select id, 'PAYMENT', junior, -9900, null, created_at from mentoring
            union all select id, 'FEE', null, 1900, null, created_at from mentoring where status = 'DONE'
            union all select id, 'CREDIT', senior, 8000, current_date - interval (7 + id % 700) day, created_at
                from mentoring where status = 'DONE'""", """
            insert into inbox_entry (recipient, kind, mentoring_id, text, created_at)
            select junior, 'applied', id, 'Text', created_at from mentoring
            union all select senior, 'applied', id, 'Text', created_at from mentoring""", """
            insert into project (term, team_number, title, week_of, given, received)
            select 1, seq, concat('Project ', seq), '9999-01-01', crc32(seq) % 1000, 0 from ROWS""");

    private Seed() {}

    /** Replaces the tables' contents with this many mentorings and projects, and the rows that go with them. */
    public static void fill(JdbcClient sql, int rows) {
        TABLES.forEach(table -> sql.sql("set statement foreign_key_checks = 0 for truncate table " + table)
                .update());
        INSERTS.forEach(
                insert -> sql.sql(insert.replace("ROWS", "seq_1_to_" + rows)).update());
        TABLES.forEach(table -> sql.sql("analyze table " + table).query().listOfRows());
    }
}
