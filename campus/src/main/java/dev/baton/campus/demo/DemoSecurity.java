package dev.baton.campus.demo;

import dev.baton.campus.common.Refusal;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.annotation.Order;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationConverter;
import org.springframework.security.web.SecurityFilterChain;

/** Opens the pages to demo users, with a session and CSRF protection. The API still takes only tokens. */
@Configuration(proxyBeanMethods = false)
@Profile("demo")
class DemoSecurity {

    /** Anyone may be the demo's admin, so its lock console asks for no sign-in. Revoking still needs the CSRF token. */
    @Bean
    @Order(1)
    SecurityFilterChain console(HttpSecurity http) {
        return http.securityMatcher("/actuator/baton/**", "/actuator/metrics/**")
                .authorizeHttpRequests(requests -> requests.anyRequest().permitAll())
                .build();
    }

    @Bean
    @Order(0)
    SecurityFilterChain pages(HttpSecurity http, DemoUsers users, JwtAuthenticationConverter roles) {
        AuthenticationManager byName = attempt -> {
            try {
                Authentication user = roles.convert(users.signIn(attempt.getName()));
                return UsernamePasswordAuthenticationToken.authenticated(user.getName(), null, user.getAuthorities());
            } catch (Refusal e) {
                throw new BadCredentialsException("No such demo user", e);
            }
        };
        return http.securityMatcher(
                        "/",
                        "/sign-in",
                        "/sign-out",
                        "/mentorings/**",
                        "/inbox",
                        "/leaderboard/**",
                        "/assets/**",
                        "/demo/**")
                .authorizeHttpRequests(requests -> requests.requestMatchers("/sign-in", "/assets/**", "/demo/**")
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .authenticationManager(byName)
                .formLogin(form -> form.loginPage("/sign-in").defaultSuccessUrl("/", true))
                .logout(logout -> logout.logoutUrl("/sign-out").logoutSuccessUrl("/sign-in"))
                .csrf(csrf -> csrf.ignoringRequestMatchers("/demo/tokens/*"))
                .headers(headers -> headers.contentSecurityPolicy(csp -> csp.policyDirectives("default-src 'self'")))
                .build();
    }
}
