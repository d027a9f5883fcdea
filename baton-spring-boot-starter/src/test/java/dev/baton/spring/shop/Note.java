package dev.baton.spring.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;

@Entity
public class Note {

    @Id
    public long id;

    @ManyToOne
    public Ticket ticket;

    protected Note() {}

    public Note(long id, Ticket ticket) {
        this.id = id;
        this.ticket = ticket;
    }
}
