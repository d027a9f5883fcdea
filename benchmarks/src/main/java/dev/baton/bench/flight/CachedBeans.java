package dev.baton.bench.flight;

import dev.baton.bench.Resources;
import dev.baton.bench.matrix.App;
import dev.baton.bench.matrix.Shape;
import dev.baton.spring.SingleFlight;
import java.nio.charset.StandardCharsets;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A Spring bean whose results are shared: by an annotation, or by a hand-written {@code GET} with no proxy at all. */
record CachedBeans(Recipe recipe, boolean cacheable, Demand demand, Shape shape) {

    /** Calls the bean. */
    Demand.Asker direct(String uri, Resources resources) {
        Summaries summaries = app(uri, resources).start(Summaries.class, resources);
        return id -> summaries.get(shape.padding() + id, id).check(id);
    }

    /** Calls a web server, whose handler returns the bean's result as JSON. */
    Demand.Asker overHttp(String uri, Resources resources) {
        App.Site site = app(uri, resources).serve(Controller.class, shape, resources);
        return id -> {
            byte[] body = site.get("/summary?id=" + id + "&key=" + shape.padding() + id);
            String start = new String(body, 0, 40, StandardCharsets.US_ASCII);
            if (!start.startsWith("{\"id\":" + id + ",")) {
                throw new IllegalStateException("Asked for " + id + " and got " + start);
            }
        };
    }

    private App app(String uri, Resources resources) {
        String ttl = demand.ttl().toMillis() + "ms";
        if (recipe == Recipe.GET) {
            Recipe.Client client = recipe.connect(uri, demand.ttl(), resources);
            return new App().with((Summaries) (key, id) -> client.get(key, () -> demand.build(id)));
        }
        if (recipe != Recipe.BATON) {
            return new App(WithCacheable.class, Caching.class)
                    .with(demand)
                    .with(recipe.cacheManager(uri, demand.ttl(), resources));
        }
        return cacheable
                ? new App(WithCacheable.class, Caching.class)
                        .with(demand)
                        .withBaton(uri, "baton.cache.enabled=true", "baton.cache.defaults.ttl=" + ttl)
                : new App(WithSingleFlight.class).with(demand).withBaton(uri, "ttl=" + ttl);
    }

    interface Summaries {
        Summary get(String key, long id) throws Exception;
    }

    @EnableCaching
    static class Caching {}

    abstract static class Builder implements Summaries {
        private final Demand demand;

        Builder(Demand demand) {
            this.demand = demand;
        }

        @Override
        public Summary get(String key, long id) {
            return demand.build(id);
        }
    }

    static class WithSingleFlight extends Builder {
        WithSingleFlight(Demand demand) {
            super(demand);
        }

        @Override
        @SingleFlight(name = Recipe.NAME, key = "#key", ttl = "${ttl}")
        public Summary get(String key, long id) {
            return super.get(key, id);
        }
    }

    static class WithCacheable extends Builder {
        WithCacheable(Demand demand) {
            super(demand);
        }

        @Override
        @Cacheable(cacheNames = Recipe.NAME, key = "#key", sync = true)
        public Summary get(String key, long id) {
            return super.get(key, id);
        }
    }

    @RestController
    record Controller(Summaries summaries) {
        @GetMapping("/summary")
        Summary summary(@RequestParam String key, @RequestParam long id) throws Exception {
            return summaries.get(key, id);
        }
    }
}
