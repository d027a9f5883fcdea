package dev.baton.campus.common;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.server.resource.web.BearerTokenAuthenticationEntryPoint;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** The API takes bearer tokens. Each service method says which role may call it. */
@Configuration(proxyBeanMethods = false)
@EnableMethodSecurity
class Security {

    @Bean
    SecurityFilterChain api(
            HttpSecurity http,
            ObjectProvider<JwtDecoder> decoder,
            @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
        if (decoder.getIfAvailable() == null) {
            throw new IllegalStateException("No key to verify tokens with. Set issuer-uri or public-key-location under"
                    + " spring.security.oauth2.resourceserver.jwt, or start with --spring.profiles.active=demo");
        }
        var challenge = new BearerTokenAuthenticationEntryPoint();
        AuthenticationEntryPoint unauthorized = (request, response, failure) -> {
            challenge.commence(request, response, failure);
            problems.resolveException(request, response, null, failure);
        };
        return http.authorizeHttpRequests(requests -> requests.requestMatchers("/api/**")
                        .authenticated()
                        .requestMatchers(
                                "/v3/api-docs/**", "/swagger-ui/**", "/swagger-ui.html", "/actuator/health", "/error")
                        .permitAll()
                        .anyRequest()
                        .denyAll())
                .oauth2ResourceServer(
                        server -> server.jwt(Customizer.withDefaults()).authenticationEntryPoint(unauthorized))
                .sessionManagement(session -> session.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .csrf(csrf -> csrf.disable()) // A browser never sends a bearer token by itself.
                .build();
    }

    @Bean
    OAuth2TokenValidator<Jwt> expiryAndSubject() {
        var error = new OAuth2Error("invalid_token", "A token needs an expiry and a subject in lower case", null);
        return jwt -> jwt.getExpiresAt() != null && UserNames.isCanonical(jwt.getSubject())
                ? OAuth2TokenValidatorResult.success()
                : OAuth2TokenValidatorResult.failure(error);
    }
}
