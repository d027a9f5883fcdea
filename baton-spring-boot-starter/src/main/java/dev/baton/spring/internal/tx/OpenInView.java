package dev.baton.spring.internal.tx;

import jakarta.persistence.EntityManager;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Brings up to date the entities that this thread's open {@code EntityManager}s loaded before a lock was taken. */
final class OpenInView {

    private static final boolean JPA = isPresent("jakarta.persistence.EntityManager")
            && isPresent("org.springframework.orm.jpa.EntityManagerHolder");
    private static final boolean HIBERNATE = isPresent("org.hibernate.Session");

    private OpenInView() {}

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

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, OpenInView.class.getClassLoader());
    }

    /** Loaded only where JPA is. */
    private static final class Jpa {

        static void refresh(@Nullable Object resource) {
            if (!(resource instanceof EntityManagerHolder holder)) {
                return;
            }
            EntityManager entities = holder.getEntityManager();
            if (HIBERNATE && LoadedEntities.supports(entities)) {
                LoadedEntities.refresh(entities);
            } else if (!TransactionSynchronizationManager.isActualTransactionActive()) {
                throw new IllegalStateException("An EntityManager was open before the lock was taken, and only"
                        + " Hibernate's can be brought up to date. Set spring.jpa.open-in-view=false.");
            }
        }
    }
}
