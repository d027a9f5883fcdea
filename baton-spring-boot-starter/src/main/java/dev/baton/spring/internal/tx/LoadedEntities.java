package dev.baton.spring.internal.tx;

import jakarta.persistence.EntityManager;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.ComponentType;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.OptimisticLockingFailureException;

/**
 * Reloads a Hibernate session's entities in place. Clearing the session would detach them, and drop what the body
 * writes to one that it was handed. A plain refresh would drop changes made before the lock, so those are carried
 * over, unless someone else has changed the same property meanwhile.
 */
final class LoadedEntities {

    private static final int MAX_ENTITIES = 10_000;

    private LoadedEntities() {}

    static void refresh(EntityManager entities) {
        SessionImplementor session = entities.unwrap(SessionImplementor.class);
        endSnapshot(session);
        reload(entities, session);
        endSnapshot(session); // The transaction to come may have to wait at the fence, and read afresh.
    }

    /** Without auto-commit, a read outside a transaction begins one, whose snapshot the session keeps. */
    private static void endSnapshot(SessionImplementor session) {
        if (!session.isTransactionInProgress()
                && session.getJdbcCoordinator().getLogicalConnection().isPhysicallyConnected()) {
            session.doWork(connection -> {
                if (!connection.getAutoCommit()) {
                    connection.commit();
                }
            });
        }
    }

    private static void reload(EntityManager entities, SessionImplementor session) {
        Map.Entry<Object, EntityEntry>[] entries =
                session.getPersistenceContextInternal().reentrantSafeEntityEntries();
        if (entries.length > MAX_ENTITIES) {
            throw new IllegalStateException("The open EntityManager holds " + entries.length + " entities, and a lock"
                    + " reloads at most " + MAX_ENTITIES + ". Clear it first, or set spring.jpa.open-in-view=false.");
        }
        // A refresh cascades, so every pending change is noted before the first one.
        List<Loaded> loaded = new ArrayList<>();
        for (Map.Entry<Object, EntityEntry> each : entries) {
            EntityEntry entry = each.getValue();
            if (entry.isExistsInDatabase()
                    && (entry.getStatus() == Status.MANAGED || entry.getStatus() == Status.READ_ONLY)) {
                loaded.add(new Loaded(session, each.getKey(), entry));
            }
        }
        Set<Object> deleted = Collections.newSetFromMap(new IdentityHashMap<>());
        loaded.stream().filter(Loaded::isDeleted).forEach(each -> deleted.add(each.entity));
        loaded.removeIf(each -> deleted.contains(each.entity));
        if (!deleted.isEmpty()) {
            loaded.forEach(each -> each.forget(deleted));
            deleted.forEach(entities::detach);
        }
        loaded.removeIf(each -> !entities.contains(each.entity));
        loaded.forEach(each -> entities.refresh(each.entity));
        loaded.forEach(Loaded::checkChanges);
        loaded.forEach(Loaded::restoreChanges);
    }

    private record Change(
            int property, @Nullable Object from, @Nullable Object to) {}

    /** One entity, with the changes that it had not yet flushed. */
    private static final class Loaded {

        final Object entity;
        private final SessionImplementor session;
        private final EntityPersister persister;
        private final Object id;
        private final List<Change> changes = new ArrayList<>();

        Loaded(SessionImplementor session, Object entity, EntityEntry entry) {
            this.session = session;
            this.entity = entity;
            this.persister = entry.getPersister();
            this.id = entry.getId();
            Object[] before = entry.getLoadedState();
            Object[] now = persister.getValues(entity);
            Type[] types = persister.getPropertyTypes();
            int[] dirty = before == null ? null : persister.findDirty(now, before, entity, session);
            for (int i = 0; before != null && i < now.length; i++) {
                if (hasChangedCollection(types[i], before[i], now[i])) {
                    throw new IllegalStateException(describe(i) + " was changed before the lock was taken and is not"
                            + " saved. Change it inside the locked method, or save it first.");
                }
            }
            for (int i = 0; before != null && dirty != null && i < dirty.length; i++) {
                changes.add(new Change(dirty[i], before[dirty[i]], now[dirty[i]]));
            }
        }

        @SuppressWarnings("ReferenceEquality") // A replaced collection is a change, and equals would load it.
        private static boolean hasChangedCollection(Type type, @Nullable Object before, @Nullable Object now) {
            if (type instanceof ComponentType embedded) {
                Type[] types = embedded.getSubtypes();
                Object[] old = embedded.getPropertyValues(before);
                Object[] current = embedded.getPropertyValues(now);
                return IntStream.range(0, types.length)
                        .anyMatch(i -> hasChangedCollection(types[i], old[i], current[i]));
            }
            return type.isCollectionType()
                    && (before != now || (now instanceof PersistentCollection<?> collection && collection.isDirty()));
        }

        /** Asks first, since a refresh that finds no row marks the transaction for rollback. */
        boolean isDeleted() {
            boolean deleted = persister.getDatabaseSnapshot(id, session) == null;
            if (deleted && !changes.isEmpty()) {
                throw conflict(changes.get(0));
            }
            return deleted;
        }

        /** Drops references to deleted rows, along which a refresh would cascade and fail. */
        void forget(Set<Object> deleted) {
            Object[] values = persister.getValues(entity);
            for (int i = 0; i < values.length; i++) {
                Object value = values[i];
                if (value == null || !Hibernate.isInitialized(value)) {
                    continue;
                }
                if (value instanceof PersistentCollection<?>) {
                    Collection<?> elements = value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value;
                    elements.removeIf(element -> deleted.contains(Hibernate.unproxy(element)));
                } else if (deleted.contains(Hibernate.unproxy(value))) {
                    persister.setValue(entity, i, null);
                }
            }
        }

        void checkChanges() {
            for (Change change : changes) {
                Type type = persister.getPropertyTypes()[change.property()];
                if (type.isDirty(change.from(), persister.getValue(entity, change.property()), session)) {
                    throw conflict(change);
                }
            }
        }

        void restoreChanges() {
            for (Change change : changes) {
                persister.setValue(entity, change.property(), change.to());
            }
        }

        private OptimisticLockingFailureException conflict(Change change) {
            return new OptimisticLockingFailureException(
                    describe(change.property()) + " was changed before the lock"
                            + " was taken, and someone else changed or deleted it meanwhile. Change it inside the locked method.");
        }

        private String describe(int property) {
            return persister.getPropertyNames()[property] + " of " + persister.getEntityName() + " " + id;
        }
    }
}
