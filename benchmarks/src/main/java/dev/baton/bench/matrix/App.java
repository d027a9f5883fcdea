package dev.baton.bench.matrix;

import dev.baton.bench.Resources;
import dev.baton.spring.internal.config.BatonAutoConfiguration;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.http.converter.autoconfigure.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.context.ApplicationContext;

/** One instance of a Spring Boot application, made of just the given beans and, if it serves HTTP, Tomcat and MVC. */
public final class App {

    static {
        // Lets every caller keep its connection; by default only five are kept.
        System.setProperty("http.maxConnections", "10000");
    }

    @ImportAutoConfiguration(AopAutoConfiguration.class)
    static class Proxies {}

    @ImportAutoConfiguration({
        TomcatServletWebServerAutoConfiguration.class,
        DispatcherServletAutoConfiguration.class,
        WebMvcAutoConfiguration.class,
        HttpMessageConvertersAutoConfiguration.class,
        JacksonAutoConfiguration.class
    })
    static class Web {}

    @ImportAutoConfiguration(BatonAutoConfiguration.class)
    static class Starter {}

    private final SpringApplicationBuilder builder = new SpringApplicationBuilder(Proxies.class)
            .web(WebApplicationType.NONE)
            .registerShutdownHook(false)
            .properties("spring.main.banner-mode=off");

    public App(Class<?>... beans) {
        builder.sources(beans);
    }

    public App with(Object bean) {
        builder.initializers(context ->
                context.getBeanFactory().registerSingleton(bean.getClass().getName(), bean));
        return this;
    }

    public App withBaton(String uri, String... settings) {
        builder.sources(Starter.class).properties("baton.url=" + uri).properties(settings);
        return this;
    }

    /** Starts the application and returns one of its beans. */
    public <T> T start(Class<T> bean, Resources resources) {
        return resources.add(builder.run()).getBean(bean);
    }

    /** Starts the application as a web server on loopback. */
    public Site serve(Class<?> controller, Shape shape, Resources resources) {
        builder.sources(Web.class, controller)
                .web(WebApplicationType.SERVLET)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "server.tomcat.max-keep-alive-requests=-1",
                        "server.tomcat.accept-count=" + Math.max(100, shape.callers),
                        "spring.threads.virtual.enabled=" + (shape == Shape.VIRTUAL_10000));
        return Site.of(resources.add(builder.run()));
    }

    /** A running web server. */
    public record Site(String address) {

        public static Site of(ApplicationContext app) {
            return new Site("http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port"));
        }

        /** Returns the body. Throws unless the request succeeded. */
        public byte[] get(String pathAndQuery) throws IOException {
            try (InputStream body = URI.create(address + pathAndQuery).toURL().openStream()) {
                return body.readAllBytes();
            }
        }
    }
}
