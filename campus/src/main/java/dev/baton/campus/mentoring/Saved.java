package dev.baton.campus.mentoring;

import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;

/** The result of a request that is safe to repeat: the record, and whether this request made it. */
record Saved<T>(T value, boolean created) {

    ResponseEntity<T> response() {
        return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                .body(value);
    }
}
