package dev.baton.spring.shop;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PreUpdate;
import java.util.ArrayList;
import java.util.List;

/** A record with no version column, so nothing but the lock protects it. */
@Entity
public class Ticket {

    @Id
    public long id;

    public String state = "WAITING";
    public int total;

    @OneToMany(mappedBy = "ticket", cascade = CascadeType.ALL)
    public List<Note> notes = new ArrayList<>();

    public Labels labels = new Labels();

    public transient Runnable onFlush = () -> {};

    protected Ticket() {}

    public Ticket(long id) {
        this.id = id;
    }

    @PreUpdate
    void flushing() {
        onFlush.run();
    }
}
