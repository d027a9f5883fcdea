package dev.baton.spring.internal.actuator;

import dev.baton.Baton;
import dev.baton.spring.internal.monitor.RecentWaits;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Adds the endpoint where Actuator is present and the application has exposed it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
public final class EndpointConfiguration {

    /** Nested, since its condition cannot even be loaded without Actuator. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnAvailableEndpoint(endpoint = BatonEndpoint.class, exposure = EndpointExposure.WEB)
    static final class Exposed {

        @Bean
        RecentWaits batonRecentWaits() {
            return new RecentWaits(System::nanoTime);
        }

        /** A default for all endpoints was not chosen with locks in mind, so only this one's own setting grants. */
        @Bean
        BatonEndpoint batonEndpoint(Baton baton, RecentWaits waits, Environment environment) {
            Binder settings = Binder.get(environment);
            Access granted = settings.bind(BatonEndpoint.GRANT, Access.class).orElseGet(() -> Access.READ_ONLY);
            Access ceiling = settings.bind("management.endpoints.access.max-permitted", Access.class)
                    .orElseGet(() -> Access.UNRESTRICTED);
            return new BatonEndpoint(baton, waits, granted.cap(ceiling) == Access.UNRESTRICTED);
        }
    }
}
