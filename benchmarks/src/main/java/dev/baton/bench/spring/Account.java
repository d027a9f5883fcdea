package dev.baton.bench.spring;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A row with no version column, so nothing but the lock under test protects it. */
@Entity
public class Account {

    @Id
    long id;

    long balance;
}
