package dev.baton.spring;

import static dev.baton.spring.Apps.elsewhere;
import static dev.baton.spring.Apps.pass;
import static dev.baton.spring.FlightApps.VALUES;
import static dev.baton.spring.FlightApps.isStored;
import static dev.baton.spring.FlightApps.newId;
import static dev.baton.spring.FlightApps.read;
import static dev.baton.spring.FlightApps.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.LockLostException;
import dev.baton.SharedValues;
import dev.baton.test.FaultProxy;
import dev.baton.test.Outcome;
import dev.baton.test.Race;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Loads and evictions against the transactions around them, on two instances. */
class FlightTransactionTest {

    @AutoClose
    static final ConfigurableApplicationContext APP = FlightApps.start(List.of(), Notes.class);

    @AutoClose
    static final ConfigurableApplicationContext OTHER = FlightApps.start(List.of(), Notes.class);

    final Notes notes = APP.getBean(Notes.class);
    final Notes remote = OTHER.getBean(Notes.class);
    final TransactionTemplate transaction = APP.getBean(TransactionTemplate.class);
    final String id = newId();

    static class Notes {
        @SingleFlight(name = "notes", key = "#id", ttl = "5m")
        @Transactional
        public String load(String id, Supplier<String> body) {
            return body.get();
        }

        @SingleFlight(name = "notes", key = "#id", ttl = "5m", localCopies = "10")
        public String copied(String id) {
            return read(id);
        }

        @SingleFlightEvict(name = "notes", key = "#id")
        @DistributedLock(name = "notes", key = "#id", joinTransaction = true)
        @Transactional
        public void change(String id, Callable<?> body) throws Exception {
            body.call();
        }

        @SingleFlightEvict(name = "notes", key = "#id")
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public void changeApart(String id) {
            write(id, "apart");
        }
    }

    @Test
    void fiftyCallersOnTwoInstancesGetOneCommittedRow() {
        List<Outcome<String>> outcomes = Race.run(50, caller -> {
            String value = (caller % 2 == 0 ? notes : remote).load(id, () -> write(id, "by " + caller));
            assertThat(read(id)).as("rows as the value arrives").isEqualTo(value);
            return value;
        });

        assertThat(outcomes).extracting(Outcome::get).containsOnly(read(id));
    }

    @Test
    void aLoadWhoseCommitFailsPublishesNothing() {
        assertThatThrownBy(() -> notes.load(id, () -> {
                    beforeCommit(() -> {
                        assertThat(isStored(id)).isFalse();
                        throw new IllegalStateException("constraint");
                    });
                    return write(id, "doomed");
                }))
                .hasMessage("constraint");

        assertThat(current(remote)).isEmpty();
    }

    @Test
    void aLoadThatRollsBackWithoutAnExceptionIsReturnedButNotPublished() {
        String value = notes.load(id, () -> {
            TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
            return write(id, "doomed");
        });

        assertThat(value).isEqualTo("doomed");
        assertThat(current(remote)).isEmpty();
    }

    @Test
    void aLoadThatLostItsLeaseRollsBackAndReturnsItsSuccessorsValue() {
        String value = notes.load(id, () -> {
            dropLoadLock();
            elsewhere(() -> remote.load(id, () -> write(id, "successor"))).join();
            return write(id, "late");
        });

        assertThat(value).isEqualTo("successor").isEqualTo(read(id));
    }

    @Test
    void aLoadThatLostItsLeaseAndHasNoSuccessorSaysSo() {
        assertThatThrownBy(() -> notes.load(id, () -> {
                    dropLoadLock();
                    return write(id, "late");
                }))
                .isInstanceOf(LockLostException.class);

        assertThat(current(remote)).isEmpty();
    }

    @Test
    void aLoadInsideTheCallersTransactionIsNeverSharedButAHitIsTaken() {
        SharedValues<String> direct = APP.getBean(Baton.class)
                .singleFlight("notes", String.class)
                .ttl(Duration.ofMinutes(5))
                .build();

        transaction.executeWithoutResult(status -> {
            write(id, "uncommitted");
            assertThat(current(notes)).isEqualTo("uncommitted");
            assertThat(direct.get(id, () -> read(id))).isEqualTo("uncommitted");
            assertThat(direct.getAsync(id, () -> CompletableFuture.completedFuture(read(id))))
                    .isCompletedWithValue("uncommitted");
            assertThat(isStored(id)).isFalse();

            assertThat(elsewhere(() -> current(remote)).join()).isEmpty();
            assertThat(current(notes)).isEmpty();
            status.setRollbackOnly();
        });
    }

    @Test
    void aLoadBetweenTheWritersWriteAndItsCommitIsEvicted() throws Exception {
        notes.change(id, () -> {
            write(id, "new");
            beforeCommit(
                    () -> assertThat(elsewhere(() -> current(remote)).join()).isEmpty());
            return null;
        });

        assertThat(current(remote)).isEqualTo("new");
    }

    @Test
    void aLoadThatReadBeforeTheWritersCommitAndEndsAfterItIsVoided() throws Exception {
        CountDownLatch hasRead = new CountDownLatch(1);
        CountDownLatch committed = new CountDownLatch(1);
        CompletableFuture<String> slow = elsewhere(() -> remote.load(id, () -> {
            String old = read(id);
            hasRead.countDown();
            pass(committed);
            return old;
        }));
        pass(hasRead);

        notes.change(id, () -> write(id, "new"));
        committed.countDown();

        assertThat(slow.join()).isEmpty();
        assertThat(current(notes)).isEqualTo("new");
    }

    @Test
    void theEvictionWaitsForTheOuterCommitAndTheWriterSeesItsOwnChange() {
        FlightApps.await().until(() -> notes.copied(id).isEmpty() && isStored(id));
        assertThat(notes.copied(id)).isEmpty();

        transaction.executeWithoutResult(status -> {
            change(() -> write(id, "new"));
            assertThat(isStored(id)).isTrue();
            assertThat(current(notes)).isEqualTo("new");
            assertThat(notes.copied(id)).isEqualTo("new");
            assertThat(elsewhere(() -> current(remote)).join()).isEmpty();
        });

        assertThat(isStored(id)).isFalse();
        assertThat(notes.copied(id)).isEqualTo("new");
    }

    @Test
    void theEvictionPrecedesOtherCommitCallbacksAndTheLocksRelease() {
        assertThat(current(notes)).isEmpty();
        boolean[] stored = {true};

        change(() -> {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    stored[0] =
                            isStored(id) || VALUES.keys("*:lock:notes:" + id).isEmpty();
                }
            });
            return null;
        });

        assertThat(stored[0]).isFalse();
    }

    @Test
    void aRollbackEvictsNothingButACheckedExceptionCommitsAndEvicts() {
        assertThat(current(notes)).isEmpty();

        assertThatThrownBy(() -> notes.change(id, () -> {
                    throw new IllegalStateException(write(id, "rolled back"));
                }))
                .isInstanceOf(IllegalStateException.class);
        assertThat(isStored(id)).isTrue();

        assertThatThrownBy(() -> notes.change(id, () -> {
                    throw new IOException(write(id, "committed"));
                }))
                .isInstanceOf(IOException.class);
        assertThat(current(notes)).isEqualTo("committed");
    }

    @Test
    void aWriterInATransactionOfItsOwnEvictsThoughTheOuterOneRollsBack() {
        assertThat(current(notes)).isEmpty();

        transaction.executeWithoutResult(status -> {
            notes.changeApart(id);
            status.setRollbackOnly();
        });

        assertThat(current(notes)).isEqualTo("apart");
    }

    @Test
    void aCommittedWriteSucceedsWhileRedisIsDownAndIsEvictedWhenItReturns() {
        try (FaultProxy network = FaultProxy.to(VALUES.port());
                var app = FlightApps.start(
                        List.of("baton.url=" + network.uri(), "baton.command-timeout=300ms"), Notes.class)) {
            assertThat(current(remote)).isEmpty();
            network.cut();

            app.getBean(Notes.class).changeApart(id);

            assertThat(read(id)).isEqualTo("apart");
            assertThat(isStored(id)).isTrue();
            network.heal();
            FlightApps.await().until(() -> current(remote).equals("apart"));
        }
    }

    private String current(Notes instance) {
        return instance.load(id, () -> read(id));
    }

    private void change(Callable<?> body) {
        try {
            notes.change(id, body);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private void dropLoadLock() {
        VALUES.command("DEL", VALUES.keys("*:lock:~flight:notes:" + id).get(0));
    }

    private static void beforeCommit(Runnable step) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                step.run();
            }
        });
    }
}
