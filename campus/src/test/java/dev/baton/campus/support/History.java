package dev.baton.campus.support;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** All that the database shows of one mentoring, each list in the order of its writing. */
public record History(String status, String payment, List<String> ledger, List<String> notifications) {

    private static final History APPLIED =
            new History("WAITING", "HELD", List.of("PAYMENT -9900"), List.of("applied junior", "applied senior"));

    public static History read(JdbcClient sql, long id) {
        Map<String, Object> row = sql.sql(
                        "select status, state, payment_id from mentoring m join payment p on p.id = payment_id where m.id = ?")
                .param(id)
                .query()
                .singleRow();
        return new History(
                (String) row.get("status"),
                (String) row.get("state"),
                sql.sql("select concat(kind, ' ', amount) from ledger_entry where payment_id = ? order by id")
                        .param(row.get("payment_id"))
                        .query(String.class)
                        .list(),
                sql.sql(
                                "select concat(kind, ' ', left(recipient, 6)) from inbox_entry where mentoring_id = ? order by id")
                        .param(id)
                        .query(String.class)
                        .list());
    }

    /** Returns every sequence of actions that the model allows, with the history that it leaves. */
    public static Map<List<Action>, History> allValid() {
        Map<List<Action>, History> all = new HashMap<>();
        APPLIED.explore(List.of(), all);
        return all;
    }

    /** Returns the history after an action, or nothing if the model refuses it. */
    public Optional<History> after(Action action) {
        if (!action.appliesTo(status) || (action.to == null && notifications.contains("finished junior"))) {
            return Optional.empty();
        }
        List<String> told = plus(notifications, action.notifications);
        if (action.to == null || action == Action.ACCEPT) {
            return Optional.of(new History(Objects.requireNonNullElse(action.to, status), payment, ledger, told));
        }
        if (action.to.equals("DONE")) {
            return Optional.of(new History("DONE", "CREDITED", plus(ledger, List.of("CREDIT 8000", "FEE 1900")), told));
        }
        List<String> refund = status.equals("DONE")
                ? List.of("CREDIT_REVERSAL -8000", "FEE_REVERSAL -1900", "REFUND 9900")
                : List.of("REFUND 9900");
        return Optional.of(new History(action.to, "REFUNDED", plus(ledger, refund), told));
    }

    private void explore(List<Action> path, Map<List<Action>, History> all) {
        all.put(path, this);
        for (Action action : Action.values()) {
            after(action).ifPresent(next -> next.explore(plus(path, List.of(action)), all));
        }
    }

    private static <T> List<T> plus(List<T> list, List<T> more) {
        return Stream.concat(list.stream(), more.stream()).toList();
    }
}
