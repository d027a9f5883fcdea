package dev.baton.campus.ranking;

import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.oauth2.jwt.Jwt;

record Team(
        @NotNull @Positive Integer term, @NotNull @Positive Integer number) {

    /** A member's token names their team, in the claims {@code term} and {@code team}. */
    static Team of(Jwt member) {
        try {
            return new Team(
                    Integer.valueOf(member.getClaimAsString("term")), Integer.valueOf(member.getClaimAsString("team")));
        } catch (NumberFormatException e) {
            throw new AccessDeniedException("The token names no team", e);
        }
    }

    String label() {
        return "team " + number + " of term " + term;
    }
}
