package dev.baton.spring.shop;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Embeddable;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;

/** A collection that is wrapped in a value of its own. */
@Embeddable
public class Labels {
    @OneToMany(cascade = CascadeType.ALL)
    @JoinColumn(name = "labelled_id")
    public List<Note> all = new ArrayList<>();
}
