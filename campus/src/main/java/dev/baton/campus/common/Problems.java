package dev.baton.campus.common;

import dev.baton.LockBusyException;
import dev.baton.LockException;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.TypeMismatchException;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.validation.BindException;
import org.springframework.validation.FieldError;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import tools.jackson.core.JacksonException;

/** Answers every failure with RFC 9457 problem details. */
@RestControllerAdvice
class Problems {

    private static final Logger log = LoggerFactory.getLogger(Problems.class);

    @ExceptionHandler
    ResponseEntity<ProblemDetail> respond(Exception failure) {
        ErrorResponse problem = describe(failure);
        return ResponseEntity.status(problem.getStatusCode())
                .headers(problem.getHeaders())
                .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                .body(problem.getBody());
    }

    static ErrorResponse describe(Exception failure) {
        // Baton's own messages name the holder's host and method, which are for the log only.
        if (failure instanceof LockBusyException || failure instanceof ConcurrencyFailureException) {
            return retryLater(failure, HttpStatus.CONFLICT, "Another request is working on this record");
        }
        if (failure instanceof LockException
                || failure instanceof CannotCreateTransactionException
                || failure instanceof DataAccessResourceFailureException) {
            return retryLater(failure, HttpStatus.SERVICE_UNAVAILABLE, "The service is unavailable for the moment");
        }
        if (failure instanceof AuthenticationException) {
            return ErrorResponse.create(
                    failure, HttpStatus.UNAUTHORIZED, "A valid bearer token is required: " + failure.getMessage());
        }
        if (failure instanceof AccessDeniedException) {
            return ErrorResponse.create(failure, HttpStatus.FORBIDDEN, "Your roles do not allow this");
        }
        if (failure instanceof BindException invalid) {
            return Refusal.invalid(invalid.getFieldErrors().stream()
                    .map(Problems::explain)
                    .distinct()
                    .sorted()
                    .collect(Collectors.joining("; ")));
        }
        if (failure instanceof TypeMismatchException mismatch) {
            return Refusal.invalid(mismatch.getPropertyName() + ": " + explain(mismatch));
        }
        if (failure instanceof HttpMessageNotReadableException) {
            return Refusal.invalid(
                    failure.getCause() instanceof JacksonException json ? explain(json) : "A JSON body is required");
        }
        if (failure instanceof ErrorResponse known) {
            return known;
        }
        log.error("Request failed", failure);
        return ErrorResponse.create(failure, HttpStatus.INTERNAL_SERVER_ERROR, "The request failed; the log says why");
    }

    private static ErrorResponse retryLater(Exception failure, HttpStatus status, String detail) {
        log.warn("Answering {}: {}", status.value(), failure.getMessage());
        return ErrorResponse.builder(failure, status, detail + ". Try again.")
                .header(HttpHeaders.RETRY_AFTER, "1")
                .build();
    }

    private static String explain(FieldError error) {
        return error.getField() + ": "
                + (error.isBindingFailure()
                        ? explain(error.unwrap(TypeMismatchException.class))
                        : error.getDefaultMessage());
    }

    private static String explain(TypeMismatchException mismatch) {
        return mismatch.getMostSpecificCause() instanceof Refusal refusal
                ? String.valueOf(refusal.getReason())
                : "'" + mismatch.getValue() + "' is not a valid value";
    }

    private static String explain(JacksonException json) {
        String field = json.getPath().stream()
                .map(step -> step.getPropertyName() != null ? step.getPropertyName() : "[" + step.getIndex() + "]")
                .collect(Collectors.joining());
        String cause = json.getCause() instanceof Refusal refusal ? refusal.getReason() : json.getOriginalMessage();
        return (field.isEmpty() ? "Malformed JSON" : field) + ": " + cause;
    }
}
