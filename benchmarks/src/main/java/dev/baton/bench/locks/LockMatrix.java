package dev.baton.bench.locks;

import dev.baton.NamedLock;
import dev.baton.bench.Contender;
import dev.baton.bench.Labels;
import dev.baton.bench.Resources;
import dev.baton.bench.Suite;
import dev.baton.bench.Trial;
import dev.baton.bench.Workload;
import dev.baton.bench.matrix.Shape;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;

/** Every kind of lock through every interface on every {@link Shape}. By default it runs a covering sixth of them. */
public final class LockMatrix {

    /** How the caller asks. On the first three, a peer has its one blocking form: {@code tryLock} and {@code unlock}. */
    private enum Via {
        ACQUIRE,
        CALL,
        JAVA_LOCK,
        ASYNC,
        ANNOTATION,
        HTTP
    }

    private final Feature feature;
    private final Via via;
    private final Shape shape;

    private LockMatrix(Feature feature, Via via, Shape shape) {
        this.feature = feature;
        this.via = via;
        this.shape = shape;
    }

    public static Suite suite() {
        return Shape.matrix(
                "lock-matrix",
                Feature.values(),
                Via.values(),
                (name, feature, via, shape) -> new LockMatrix(feature, via, shape).workload(name));
    }

    /** Six interfaces show each feature all six shapes, and each feature starts one shape later than the last. */
    @SuppressWarnings("EnumOrdinal") // Any order of the constants gives such a design.
    private boolean isCovering() {
        return shape.ordinal() == (feature.ordinal() + via.ordinal()) % Shape.values().length;
    }

    private Workload workload(String name) {
        return new Workload(
                name,
                shape.description() + " (" + shape.names(feature.names) + ")",
                feature.libraries.stream()
                        .filter(library -> via != Via.ASYNC || library.hasAsyncInterface())
                        .map(this::contender)
                        .toList(),
                via == Via.HTTP ? "locks over HTTP" : "locks",
                isCovering() && shape.isRunnable());
    }

    private Contender contender(Library library) {
        return new Contender(
                library.isBaton() ? "baton" : Labels.of(library),
                library.role(),
                resources -> shape.open(resources, uri -> trial(library, uri, resources)));
    }

    private Trial trial(Library library, String uri, Resources resources) {
        Section inside = Section.checkedBy(Occupancy.inMemory(feature.places), 0);
        IntSupplier draw = shape.draw(shape.names(feature.names));
        IntFunction<Claim> claims = caller -> feature.claim(draw, shape.padding());
        if (via == Via.ASYNC) {
            return AsyncLockClient.trial(
                    shape.connect(() -> library.connectAsync(uri, resources)), shape.callers, claims, inside);
        }
        return shape.onThreads(Section.cycle(shape.connect(() -> guard(inside, library, uri, resources)), claims));
    }

    private Section guard(Section inside, Library library, String uri, Resources resources) {
        if (via == Via.ANNOTATION) {
            return LockedBeans.direct(feature, library, uri, inside, resources);
        }
        if (via == Via.HTTP) {
            return LockedBeans.overHttp(feature, library, shape, uri, inside, resources);
        }
        if (via == Via.ACQUIRE || !library.isBaton()) {
            return inside.behind(library.connect(uri, resources));
        }
        Function<Claim, NamedLock> locks = library.batonLocks(uri, resources);
        return via == Via.CALL
                ? claim -> locks.apply(claim).call(LockClient.MAX_WAIT, () -> inside.visit(claim))
                : inside.behind(LockClient.ofJavaLock(locks.andThen(NamedLock::asJavaLock)));
    }
}
