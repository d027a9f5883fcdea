package dev.baton.campus.mentoring;

import dev.baton.campus.common.Refusal;
import dev.baton.campus.common.UserNames;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The record and its rules. It has no version column: the lock alone keeps two changes apart. */
@Entity
class Mentoring {

    private static final Duration LENGTH = Duration.ofMinutes(30);
    private static final Duration FINISH_MESSAGE_DELAY = Duration.ofMinutes(10);
    private static final Duration MAX_NOTICE = Duration.ofDays(366);

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    @Enumerated(EnumType.STRING)
    private Status status;

    private long paymentId;
    private String junior;
    private String senior;
    private String topic;
    private String question;
    private Instant firstTime;
    private Instant secondTime;
    private Instant thirdTime;
    private Instant createdAt;
    private @Nullable Instant startsAt;
    private @Nullable Instant finishMessageDue;
    private @Nullable String reason;

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected Mentoring() {}

    Mentoring(String junior, Application application, Instant now) {
        List<Instant> times = application.times();
        if (Set.copyOf(times).size() != times.size()) {
            throw Refusal.invalid("times: must all differ");
        }
        for (Instant time : times) {
            if (!time.isAfter(now) || time.isAfter(now.plus(MAX_NOTICE))) {
                throw Refusal.invalid("times: " + time + " must be in the future, and within a year");
            }
        }
        this.junior = junior;
        senior = UserNames.parse(application.senior());
        if (senior.equals(junior)) {
            throw Refusal.invalid("senior: must be someone other than you");
        }
        status = Status.WAITING;
        paymentId = application.paymentId();
        topic = application.topic();
        question = application.question();
        firstTime = times.get(0);
        secondTime = times.get(1);
        thirdTime = times.get(2);
        createdAt = now;
    }

    boolean cameFrom(Application application) {
        return senior.equals(UserNames.parse(application.senior()))
                && topic.equals(application.topic())
                && question.equals(application.question())
                && times().equals(application.times());
    }

    void accept(Instant time, Instant now) {
        require("accepted", Status.WAITING);
        if (!times().contains(time)) {
            throw Refusal.invalid("time: must be one of the proposed times, " + times());
        }
        if (!time.isAfter(now)) {
            throw Refusal.invalid("time: " + time + " has passed");
        }
        status = Status.EXPECTED;
        startsAt = time;
        finishMessageDue = time.plus(LENGTH).plus(FINISH_MESSAGE_DELAY);
    }

    void refuse(String reason) {
        require("refused", Status.WAITING);
        status = Status.REFUSE;
        this.reason = reason;
    }

    void cancel() {
        require("cancelled", Status.WAITING);
        status = Status.CANCEL;
    }

    void complete(Instant now) {
        require("completed", Status.EXPECTED);
        if (now.isBefore(startsAt)) {
            throw Refusal.wrongState("Mentoring " + id, status, "completed before its start at " + startsAt);
        }
        status = Status.DONE;
    }

    void revoke() {
        require("refunded again", Status.WAITING, Status.EXPECTED, Status.DONE);
        status = Status.CANCEL;
        finishMessageDue = null;
    }

    /** Returns true once, unless the session was cancelled. */
    boolean takeFinishMessage() {
        boolean due = finishMessageDue != null;
        finishMessageDue = null;
        return due;
    }

    private void require(String action, Status... allowed) {
        if (!List.of(allowed).contains(status)) {
            throw Refusal.wrongState("Mentoring " + id, status, action);
        }
    }

    private List<Instant> times() {
        return List.of(firstTime, secondTime, thirdTime);
    }

    long id() {
        return id;
    }

    Status status() {
        return status;
    }

    long paymentId() {
        return paymentId;
    }

    String junior() {
        return junior;
    }

    String senior() {
        return senior;
    }

    String topic() {
        return topic;
    }

    MentoringView view() {
        return new MentoringView(
                id, status, paymentId, junior, senior, topic, question, times(), startsAt, reason, createdAt);
    }

    @Override
    public String toString() {
        return "mentoring " + id;
    }
}
