package dev.baton.campus.mentoring;

enum Status {
    WAITING,
    EXPECTED,
    REFUSE,
    CANCEL,
    DONE
}
