package dev.baton.spring.internal.actuator;

import dev.baton.Baton;
import dev.baton.spring.internal.monitor.RecentWaits;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.filter.reactive.HiddenHttpMethodFilter;

/** Adds the endpoint where Actuator is present and the application has exposed it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
public final class EndpointConfiguration {

    /** Nested, since its condition cannot even be loaded without Actuator. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnAvailableEndpoint(endpoint = BatonEndpoint.class, exposure = EndpointExposure.WEB)
    static final class Exposed {

        private static final String GRANT = "management.endpoint.baton.access";

        @Bean
        RecentWaits batonRecentWaits() {
            return new RecentWaits(System::nanoTime);
        }

        @Bean
        BatonEndpoint batonEndpoint(Baton baton, RecentWaits waits, ApplicationContext context) {
            return new BatonEndpoint(baton, waits, whyNotRevocable(context));
        }

        /** A default for all endpoints was not chosen with locks in mind, so only this one's own setting grants. */
        private static @Nullable String whyNotRevocable(ApplicationContext context) {
            Binder settings = Binder.get(context.getEnvironment());
            Access granted = settings.bind(GRANT, Access.class).orElseGet(() -> Access.READ_ONLY);
            Access ceiling = settings.bind("management.endpoints.access.max-permitted", Access.class)
                    .orElseGet(() -> Access.UNRESTRICTED);
            if (granted.cap(ceiling) != Access.UNRESTRICTED) {
                return "Revoking needs " + GRANT + "=unrestricted";
            }
            // Unlike the servlet filter, it leaves an operation no sign of the form that any page can send.
            return context.getBeanNamesForType(HiddenHttpMethodFilter.class).length > 0
                    ? "Revoking needs spring.webflux.hiddenmethod.filter.enabled=false"
                    : null;
        }
    }
}
