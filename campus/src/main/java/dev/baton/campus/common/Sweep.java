package dev.baton.campus.common;

import dev.baton.LockInterruptedException;
import dev.baton.LockUnavailableException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;
import org.springframework.data.support.WindowIterator;

/** The outcome of a job that visits many records, each in a transaction of its own. */
public record Sweep(int changed, int failed) {

    private static final Logger log = LoggerFactory.getLogger(Sweep.class);

    /**
     * Reads the due records one batch at a time. A record that fails is left for the next run.
     *
     * @param change returns false if the record turned out to be no longer due
     */
    public static <T> Sweep over(String job, Function<ScrollPosition, Window<T>> due, Predicate<T> change) {
        int changed = 0;
        int failed = 0;
        WindowIterator<T> records = WindowIterator.of(due).startingAt(ScrollPosition.keyset());
        while (records.hasNext()) {
            T next = records.next();
            try {
                changed += change.test(next) ? 1 : 0;
            } catch (LockUnavailableException | LockInterruptedException e) {
                throw e; // Not this record's fault: all the others would fail too.
            } catch (RuntimeException e) {
                failed++;
                log.warn("Left {} for the next run", next, e);
            }
        }
        log.info("Job {}: {} changed, {} failed", job, changed, failed);
        return new Sweep(changed, failed);
    }
}
