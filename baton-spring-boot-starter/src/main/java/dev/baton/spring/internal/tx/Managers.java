package dev.baton.spring.internal.tx;

import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.ResourceTransactionManager;

/** What the guard needs to know of a transaction manager, without linking to JDBC's or JPA's. */
final class Managers {

    private Managers() {}

    /** Returns the object behind any proxies. */
    static Object unwrap(Object bean) {
        Object target = AopProxyUtils.getSingletonTarget(bean);
        return target == null ? bean : unwrap(target);
    }

    /** Tells whether the manager calls listeners, and can be made to flush before they verify. */
    static boolean isGuardable(Object manager) {
        return manager instanceof AbstractPlatformTransactionManager && !(manager instanceof JtaTransactionManager);
    }

    static @Nullable DataSource dataSource(Object manager) {
        BeanWrapper properties = new BeanWrapperImpl(manager);
        return properties.isReadableProperty("dataSource")
                        && properties.getPropertyValue("dataSource") instanceof DataSource dataSource
                ? dataSource
                : null;
    }

    static @Nullable Object resourceFactory(TransactionManager manager) {
        return manager instanceof ResourceTransactionManager resources ? resources.getResourceFactory() : null;
    }

    /** Tells whether the manager's resource may keep writes back and make them at the commit, as JPA does. */
    static boolean flushesAtCommit(TransactionManager manager) {
        Object factory = resourceFactory(manager);
        return factory != null && !(factory instanceof DataSource) && !EntityManagers.flushesOnlyOnRequest(factory);
    }

    static void rollBackWithoutResuming(TransactionManager manager, DefaultTransactionStatus status) {
        ((PlatformTransactionManager) manager)
                .rollback(new DefaultTransactionStatus(
                        status.getTransactionName(),
                        status.getTransaction(),
                        true,
                        status.isNewSynchronization(),
                        false,
                        status.isReadOnly(),
                        status.isDebug(),
                        null));
    }
}
