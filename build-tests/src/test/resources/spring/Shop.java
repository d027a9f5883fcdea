package example;

import dev.baton.LockException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Puts the README's services, Tickets and Sales, behind HTTP. */
@SpringBootApplication
@RestController
public class Shop {

    private final Tickets tickets;
    private final Sales sales;
    private final Halls halls;
    private final AtomicInteger asking = new AtomicInteger();

    Shop(Tickets tickets, Sales sales, Halls halls) {
        this.tickets = tickets;
        this.sales = sales;
        this.halls = halls;
    }

    /** Runs until standard input ends, so that it never outlives the test. */
    public static void main(String[] args) throws IOException {
        try (var application = SpringApplication.run(Shop.class, args)) {
            System.in.read();
        }
    }

    @GetMapping("/buy/{concert}/{buyer}")
    boolean buy(@PathVariable long concert, @PathVariable String buyer) {
        return tickets.buy(concert, buyer);
    }

    @GetMapping("/sold/{concert}")
    int sold(@PathVariable long concert) {
        asking.incrementAndGet();
        try {
            return sales.sold(concert);
        } finally {
            asking.decrementAndGet();
        }
    }

    @GetMapping("/asking")
    int asking() {
        return asking.get();
    }

    /** Loads the entity before the lock is taken, as open-in-view allows. */
    @GetMapping("/enter/{hall}")
    String enter(@PathVariable long hall) {
        return halls.enter(halls.find(hall));
    }

    @GetMapping("/plan/{hall}")
    String plan(@PathVariable long hall) {
        return halls.plan(hall).toString();
    }

    @GetMapping("/versions")
    String versions() {
        return SpringBootVersion.getVersion() + " on " + Runtime.version().feature();
    }

    @ExceptionHandler
    String refused(LockException e) {
        return e.getClass().getSimpleName();
    }
}
