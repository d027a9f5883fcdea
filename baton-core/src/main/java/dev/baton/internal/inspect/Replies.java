package dev.baton.internal.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.LockInterruptedException;
import dev.baton.LockUnavailableException;
import dev.baton.internal.Waits;
import dev.baton.internal.redis.RedisErrors;
import dev.baton.internal.redis.RedisLink;
import dev.baton.internal.redis.Request;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Sends requests and blocks for their replies. */
record Replies(RedisLink link, Duration timeout) {

    static List<byte[]> words(Object... words) {
        return Stream.of(words).map(word -> word.toString().getBytes(UTF_8)).toList();
    }

    static String text(Object value) {
        return new String((byte[]) value, UTF_8);
    }

    List<Object> to(Request request) {
        return toAll(List.of(request)).get(0).values();
    }

    /** Waits for all under one timeout. */
    List<Request.Reply> toAll(List<Request> requests) {
        List<CompletableFuture<Request.Reply>> replies =
                requests.stream().map(link::send).toList();
        try {
            if (!Waits.completes(
                    CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new)), timeout.toNanos())) {
                throw new LockUnavailableException("Redis did not answer within " + timeout.toMillis() + " ms", null);
            }
            return replies.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            throw new LockUnavailableException("Redis failed: " + RedisErrors.describe(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LockInterruptedException("(inspection)");
        }
    }
}
