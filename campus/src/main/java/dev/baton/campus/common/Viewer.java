package dev.baton.campus.common;

import jakarta.servlet.http.HttpServletRequest;
import java.util.stream.Stream;

/** Who is looking at a page. */
public record Viewer(String name, boolean hasMentorings) {

    public static Viewer of(HttpServletRequest request) {
        return new Viewer(
                request.getRemoteUser(), Stream.of("JUNIOR", "SENIOR", "ADMIN").anyMatch(request::isUserInRole));
    }
}
