package dev.baton.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the application context of a Spring test a {@link RedisServer} of its own, as a bean. {@code baton.url} and
 * the address in {@code spring.data.redis} point to it, whatever the application's files say.
 *
 * <p>The server starts before the context and stops after it, so test classes that share a context share their Redis.
 * Without Spring, use a field: {@code @AutoClose RedisServer redis = RedisServer.start();}
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface WithRedis {

    /** Arguments for the server's command line, such as {@code {"--maxmemory", "2mb"}}. */
    String[] value() default {};
}
