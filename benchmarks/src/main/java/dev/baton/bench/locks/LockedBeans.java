package dev.baton.bench.locks;

import dev.baton.bench.Resources;
import dev.baton.bench.matrix.App;
import dev.baton.bench.matrix.Shape;
import dev.baton.spring.DistributedLock;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A Spring bean whose methods run under a lock: by Baton's annotation, or by a hand-written aspect around a peer. */
final class LockedBeans {

    private LockedBeans() {}

    /** Calls the bean's proxy. */
    static Section direct(Feature feature, Library library, String uri, Section inside, Resources resources) {
        return app(feature, library, uri, inside, resources).start(Caller.class, resources)::call;
    }

    /** Calls a web server, whose handler calls the bean's proxy. */
    static Section overHttp(
            Feature feature, Library library, Shape shape, String uri, Section inside, Resources resources) {
        App.Site site = app(feature, library, uri, inside, resources).serve(Controller.class, shape, resources);
        return claim -> Long.parseLong(new String(
                site.get("/locked?shared=" + claim.shared() + "&padding=" + claim.padding() + "&resources="
                        + claim.resources().stream().map(String::valueOf).collect(Collectors.joining(","))),
                StandardCharsets.US_ASCII));
    }

    private static App app(Feature feature, Library library, String uri, Section inside, Resources resources) {
        App app = new App(Service.class, Caller.class).with(feature).with(inside);
        // Without the starter, the annotations do nothing.
        return library.isBaton() ? app.withBaton(uri) : app.with(new PeerAspect(library.connect(uri, resources)));
    }

    static class Service {
        private static final String WAIT = "60s";

        private final Section inside;

        Service(Section inside) {
            this.inside = inside;
        }

        @DistributedLock(name = Claim.GROUP, key = "#claim.key", maxWait = WAIT)
        public long exclusive(Claim claim) throws Exception {
            return inside.visit(claim);
        }

        @DistributedLock(name = Claim.GROUP, key = "#claim.key", maxWait = WAIT, kind = DistributedLock.Kind.FAIR)
        public long fair(Claim claim) throws Exception {
            return inside.visit(claim);
        }

        @DistributedLock(name = Claim.GROUP, key = "#claim.key", maxWait = WAIT, kind = DistributedLock.Kind.READ)
        public long read(Claim claim) throws Exception {
            return inside.visit(claim);
        }

        @DistributedLock(name = Claim.GROUP, key = "#claim.keys", maxWait = WAIT)
        public long all(Claim claim) throws Exception {
            return inside.visit(claim);
        }

        @DistributedLock(
                name = Claim.GROUP,
                key = "#claim.key",
                maxWait = WAIT,
                kind = DistributedLock.Kind.SEMAPHORE,
                permits = "" + LockLoad.PERMITS)
        public long counted(Claim claim) throws Exception {
            return inside.visit(claim);
        }
    }

    record Caller(Feature feature, Service service) {
        long call(Claim claim) throws Exception {
            return switch (feature) {
                case EXCLUSIVE -> service.exclusive(claim);
                case FAIR -> service.fair(claim);
                case READ_MOSTLY -> claim.shared() ? service.read(claim) : service.exclusive(claim);
                case LOCK_ALL -> service.all(claim);
                case SEMAPHORE -> service.counted(claim);
            };
        }
    }

    /** It has no key expression to evaluate. */
    @Aspect
    record PeerAspect(LockClient client) {
        @Around("execution(public * dev.baton.bench.locks.LockedBeans.Service.*(..))")
        Object lock(ProceedingJoinPoint call) throws Throwable {
            Runnable release = client.lock((Claim) call.getArgs()[0]);
            try {
                return call.proceed();
            } finally {
                release.run();
            }
        }
    }

    @RestController
    record Controller(Caller caller) {
        @GetMapping("/locked")
        String locked(@RequestParam List<Integer> resources, @RequestParam boolean shared, @RequestParam String padding)
                throws Exception {
            return Long.toString(caller.call(new Claim(resources, shared, padding)));
        }
    }
}
