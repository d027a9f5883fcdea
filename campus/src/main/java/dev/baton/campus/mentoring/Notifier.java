package dev.baton.campus.mentoring;

import dev.baton.campus.common.Times;
import dev.baton.campus.messaging.Message;
import java.time.Instant;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

@Component
class Notifier {

    private final ApplicationEventPublisher events;
    private final Times times;

    Notifier(ApplicationEventPublisher events, Times times) {
        this.events = events;
        this.times = times;
    }

    void tellBoth(Mentoring mentoring, String kind, String news) {
        tellJunior(mentoring, kind, news);
        tellSenior(mentoring, kind, news);
    }

    void tellJunior(Mentoring mentoring, String kind, String news) {
        tell(mentoring, "junior", mentoring.junior(), kind, news);
    }

    void tellSenior(Mentoring mentoring, String kind, String news) {
        tell(mentoring, "senior", mentoring.senior(), kind, news);
    }

    String format(Instant time) {
        return times.format(time);
    }

    private void tell(Mentoring mentoring, String side, String user, String kind, String news) {
        String key = "mentoring-" + mentoring.id() + "-" + kind + "-" + side;
        events.publishEvent(new Message.Notification(key, user, kind, mentoring.id(), mentoring.topic() + ": " + news));
    }
}
