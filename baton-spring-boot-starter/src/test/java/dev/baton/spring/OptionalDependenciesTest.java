package dev.baton.spring;

import static dev.baton.spring.Apps.REDIS;
import static dev.baton.spring.Apps.elsewhere;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Lease;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;

class OptionalDependenciesTest {

    private static final Pattern OPTIONAL = Pattern.compile(
            ".*(jdbc|orm|jpa|hibernate|persistence|transaction-|spring-data|boot-data|boot-sql|aspect|redisson"
                    + "|actuator|health|micrometer-(core|jakarta)|boot-micrometer|web|servlet|tomcat|http-conv|security).*\\.jar");

    @EnableAutoConfiguration
    public static class Application {
        @DistributedLock(name = "bare")
        public String run() {
            return Lease.current().name();
        }

        public static String start(String redis) {
            try (var app = SpringApplication.run(
                    Application.class,
                    "--baton.url=" + redis,
                    "--spring.main.banner-mode=off",
                    "--spring.main.register-shutdown-hook=false")) {
                return app.getBean(Application.class).run();
            }
        }
    }

    @Test
    void locksWorkWithNoJdbcJpaAspectjSpringDataActuatorMetersOrWeb() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty()
                    && !OPTIONAL.matcher(Path.of(entry).getFileName().toString())
                            .matches()) {
                classPath.add(Path.of(entry).toUri().toURL());
            }
        }
        try (var loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> loader.loadClass(JdbcTemplate.class.getName()))
                    .isInstanceOf(ClassNotFoundException.class);
            Object lockName = elsewhere(() -> {
                        Thread.currentThread().setContextClassLoader(loader);
                        return loader.loadClass(Application.class.getName())
                                .getMethod("start", String.class)
                                .invoke(null, REDIS.uri());
                    })
                    .get();
            assertThat(lockName).isEqualTo("bare");
        }
    }
}
