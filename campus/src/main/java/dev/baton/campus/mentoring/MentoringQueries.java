package dev.baton.campus.mentoring;

import dev.baton.campus.common.Listing;
import dev.baton.campus.common.Paging;
import dev.baton.campus.common.Refusal;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.stereotype.Service;

/** Reads take no lock. */
@Service
class MentoringQueries {

    /** Whose list to show. An admin's list has everyone's records. */
    enum Side {
        JUNIOR,
        SENIOR,
        ADMIN;

        boolean isRoleOf(Authentication user) {
            return AuthorityUtils.authorityListToSet(user.getAuthorities()).contains("ROLE_" + this);
        }

        static Side parse(String typed) {
            return Stream.of(values())
                    .filter(side -> side.name().equalsIgnoreCase(typed.strip()))
                    .findFirst()
                    .orElseThrow(() -> Refusal.invalid("as: must be junior, senior or admin"));
        }

        static Optional<Side> of(Authentication user) {
            return Stream.of(values()).filter(side -> side.isRoleOf(user)).findFirst();
        }
    }

    private final Mentorings mentorings;

    MentoringQueries(Mentorings mentorings) {
        this.mentorings = mentorings;
    }

    MentoringView get(long id, Authentication user) {
        String name = user.getName();
        return mentorings
                .get(id, it -> it.junior().equals(name) || it.senior().equals(name) || Side.ADMIN.isRoleOf(user))
                .view();
    }

    Listing<MentoringView> list(Authentication user, @Nullable Side wanted, Paging paging) {
        Side side = Optional.ofNullable(wanted)
                .or(() -> Side.of(user))
                .filter(it -> it.isRoleOf(user))
                .orElseThrow(() -> new AccessDeniedException("Not this user's role"));
        String name = user.getName();
        return paging.newestFirst(
                        (before, limit) -> switch (side) {
                            case JUNIOR -> mentorings.pageOfJunior(name, before, limit);
                            case SENIOR -> mentorings.pageOfSenior(name, before, limit);
                            case ADMIN -> mentorings.findByIdLessThanOrderByIdDesc(before, limit);
                        },
                        Mentoring::id)
                .map(Mentoring::view);
    }
}
