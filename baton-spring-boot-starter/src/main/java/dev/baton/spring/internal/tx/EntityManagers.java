package dev.baton.spring.internal.tx;

import java.util.List;
import org.hibernate.FlushMode;
import org.hibernate.engine.spi.SessionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** The {@code EntityManager}s that are bound to this thread, by open-in-view or a transaction. Works without JPA. */
final class EntityManagers {

    private static final boolean JPA = isPresent("jakarta.persistence.EntityManager")
            && isPresent("org.springframework.orm.jpa.EntityManagerHolder");
    private static final boolean HIBERNATE = isPresent("org.hibernate.Session");

    private EntityManagers() {}

    /** Brings up to date the entities that were loaded before a lock was taken. */
    static void refreshAll() {
        if (JPA) {
            for (Object resource : List.copyOf(
                    TransactionSynchronizationManager.getResourceMap().values())) {
                Jpa.refresh(resource);
            }
        }
    }

    static void refresh(@Nullable Object entityManagerFactory) {
        if (JPA && entityManagerFactory != null) {
            Jpa.refresh(TransactionSynchronizationManager.getResource(entityManagerFactory));
        }
    }

    /** Tells whether the application has told this factory's session to write nothing at the commit. */
    static boolean flushesOnlyOnRequest(Object entityManagerFactory) {
        return JPA && Jpa.flushesOnlyOnRequest(TransactionSynchronizationManager.getResource(entityManagerFactory));
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, EntityManagers.class.getClassLoader());
    }

    /** Loaded only where JPA is. */
    private static final class Jpa {

        static void refresh(@Nullable Object resource) {
            if (!(resource instanceof EntityManagerHolder holder)) {
                return;
            }
            if (isHibernate(holder)) {
                LoadedEntities.refresh(holder.getEntityManager());
            } else if (!TransactionSynchronizationManager.isActualTransactionActive()) {
                throw new IllegalStateException("An EntityManager was open before the lock was taken, and only"
                        + " Hibernate's can be brought up to date. Set spring.jpa.open-in-view=false.");
            }
        }

        static boolean flushesOnlyOnRequest(@Nullable Object resource) {
            return resource instanceof EntityManagerHolder holder
                    && isHibernate(holder)
                    && holder.getEntityManager()
                                    .unwrap(SessionImplementor.class)
                                    .getHibernateFlushMode()
                            == FlushMode.MANUAL;
        }

        private static boolean isHibernate(EntityManagerHolder holder) {
            return HIBERNATE && holder.getEntityManager().getDelegate() instanceof SessionImplementor;
        }
    }
}
