package dev.baton.campus.demo;

import dev.baton.campus.common.Refusal;
import dev.baton.campus.common.UserNames;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtClaimsSet;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtEncoder;
import org.springframework.security.oauth2.jwt.JwtEncoderParameters;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.jwt.NimbusJwtEncoder;
import org.springframework.stereotype.Component;

/** Stands in for an identity provider. A demo user's name gives their role, and they have no password. */
@Component
@Profile("demo")
class DemoUsers {

    private static final Pattern NAME = Pattern.compile("admin|gateway|(?:junior|senior|member)-([1-9]\\d{0,5})");

    private final SecretKey key;
    private final JwtEncoder encoder;

    DemoUsers(@Value("${campus.demo.signing-key}") String signingKey) {
        key = new SecretKeySpec(signingKey.getBytes(StandardCharsets.UTF_8), "HmacSHA256");
        encoder = NimbusJwtEncoder.withSecretKey(key).build();
    }

    Jwt signIn(String typed) {
        String name = UserNames.parse(typed);
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw Refusal.invalid("Demo users are junior-N, senior-N, member-N, admin and gateway");
        }
        String role = name.replaceFirst("-.*", "").toUpperCase(Locale.ROOT);
        JwtClaimsSet.Builder claims = JwtClaimsSet.builder()
                .subject(name)
                .claim("roles", List.of(role))
                .expiresAt(Instant.now().plus(Duration.ofHours(12))); // Spring Security checks by the system's clock.
        if (role.equals("MEMBER")) {
            claims.claim("term", 1).claim("team", Integer.valueOf(parts.group(1)));
        }
        return encoder.encode(JwtEncoderParameters.from(claims.build()));
    }

    @Bean
    JwtDecoder demoDecoder(OAuth2TokenValidator<Jwt> validator) {
        NimbusJwtDecoder decoder = NimbusJwtDecoder.withSecretKey(key).build();
        decoder.setJwtValidator(JwtValidators.createDefaultWithValidators(List.of(validator)));
        return decoder;
    }
}
